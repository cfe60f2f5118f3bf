/** Ways to spoil valid input. */

/** Stands for a user's text, which no error may repeat. */
export const CANARY = "canary-text-of-the-user";

const DEEP = "\0deep";

const WRONG = [
  null,
  true,
  -1,
  1.5,
  1e300,
  "",
  CANARY,
  `../${CANARY}\n\0`,
  [],
  [null],
  [CANARY],
  {},
  { [CANARY]: CANARY },
];

function placesIn(value, path = []) {
  const inner = value && typeof value === "object" ? Object.keys(value) : [];
  return [path, ...inner.flatMap((key) => placesIn(value[key], [...path, key]))];
}

/** The JSON text of the value with one part missing, wrongly typed, huge or deeply nested, or the text cut short. */
export function spoiled(value, random) {
  if (random.chance(0.08)) {
    const text = JSON.stringify(value);
    return text.slice(0, random.below(text.length));
  }
  const holder = { value: structuredClone(value) };
  const path = random.pick(placesIn(value, ["value"]));
  const parent = path.slice(0, -1).reduce((part, key) => part[key], holder);
  const huge = () => random.pick([`${CANARY} `, "<a", "\n", "*** "]).repeat(50_000);
  parent[path.at(-1)] = random.chance(0.05) ? huge() : random.chance(0.08) ? DEEP : random.pick([undefined, ...WRONG]);
  const [open, close] = random.pick([["[", "]"], ['{"content":', "}"]]);
  return (JSON.stringify(holder.value) ?? "")
    .replace(JSON.stringify(DEEP), () => `${open.repeat(50_000)}1${close.repeat(50_000)}`);
}
