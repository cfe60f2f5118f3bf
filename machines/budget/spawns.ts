/**
 * Counts a session's subagents: those that were seen, and those that were admitted and have not shown up yet. Children
 * are matched to admissions anew each time, so a guess is put right as soon as a child's own key is known.
 */

/** A subagent. Refs rise in the order in which subagents were first seen. */
export interface Child {
  ref: number;
  parent: number;
  /** The tool call that started it, where that is known. */
  spawnKey: string | null;
  startedAt: number;
}

/** Leave for one tool call to start `count` subagents. */
export interface Admission {
  /** Who asked. */
  session: number;
  key: string | null;
  count: number;
  at: number;
  /** The last ref that the family had then. An earlier child cannot have come from this call. */
  after: number;
  /** It has `lapsed` once the asker's turn is over. Only an `open` one holds places that no child took. */
  state: "open" | "lapsed" | "failed";
}

export interface Headcount {
  spawns: number;
  /** Which subagent of the session this was, counted from 1, if it started without admission. Otherwise null. */
  unadmittedPlace(ref: number): number | null;
}

/** A child that starts this soon after its admission is admitted, even if the place was given back meanwhile. */
const SLOW_START_MS = 5 * 60_000;

/** Takes both lists oldest first. */
export function headcount(children: Child[], admissions: Admission[]): Headcount {
  const places = admissions.map((admission) => ({ ...admission, free: admission.count }));
  type Places = typeof places[number];
  const admitted = new Map<number, Places>();
  const seat = (child: Child, from: Places | undefined) => {
    if (!from) return;
    from.free--;
    admitted.set(child.ref, from);
  };

  const byKey = Map.groupBy(places, ({ key }) => key);
  for (const child of children) {
    if (child.spawnKey !== null) seat(child, byKey.get(child.spawnKey)?.find(({ free }) => free > 0));
  }
  // Only admissions with room that came before the child are looked at, so hundreds of subagents stay cheap.
  const later = places.toSorted((a, b) => b.after - a.after || b.at - a.at);
  let earlier: Places[] = [];
  for (const child of children) {
    if (admitted.has(child.ref)) continue;
    while ((later.at(-1)?.after ?? Infinity) < child.ref) earlier.push(later.pop()!);
    earlier = earlier.filter(({ free }) => free > 0);
    const possible = earlier.filter((from) => mayComeFrom(child, from));
    const open = possible.filter(({ state }) => state === "open");
    const likely = open.length > 0 ? open : possible;
    seat(child, likely.find(({ session }) => session === child.parent) ?? likely[0]);
  }

  const heldBefore = (ref: number) =>
    places.reduce((sum, { state, after, free }) => state === "open" && after < ref ? sum + free : sum, 0);
  return {
    spawns: children.length + heldBefore(Infinity),
    unadmittedPlace: (ref) => {
      if (admitted.has(ref)) return null;
      const ahead = children.filter((other) => other.ref <= ref || (admitted.get(other.ref)?.after ?? ref) < ref);
      return ahead.length + heldBefore(ref);
    },
  };
}

function mayComeFrom(child: Child, { state, at }: Admission): boolean {
  return state === "open" || state === "lapsed" && child.startedAt - at <= SLOW_START_MS;
}
