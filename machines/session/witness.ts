/** Notes which guards a transition asks, so that the journal can say why it went as it did. */

/** The guards that were asked, in order, with their answers. */
export type Asked = [guard: string, answer: boolean][];

let asked: Asked | null = null;

/** The guards, each of which tells its answer to {@link whileWitnessing}. */
export function witnessed<Name extends string, Args>(
  guards: Record<Name, (args: Args) => boolean>,
): Record<Name, (args: Args) => boolean> {
  const entries = Object.entries<(args: Args) => boolean>(guards).map(([name, guard]) => [name, (args: Args) => {
    const answer = guard(args);
    asked?.push([name, answer]);
    return answer;
  }]);
  return Object.fromEntries(entries);
}

/** What `decide` gives, and the guards that it asked, in order. */
export function whileWitnessing<T>(decide: () => T): [result: T, asked: Asked] {
  const own = asked = [];
  try {
    return [decide(), own];
  } finally {
    asked = null;
  }
}
