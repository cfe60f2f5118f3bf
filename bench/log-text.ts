/** What generated logs are made of. */
import { seeded } from "../tests/support/random.ts";

export interface Shape {
  seed: number;
  bytes: number;
  /** Sessions are this large on average; their sizes have a long tail. */
  sessionBytes: number;
}

const WORDS =
  `const return function import export await value index result error "name" {} => if for the a of to and with
  \n \n \t usage tokens file path test expect ü → null true 0 1 42 src/app.ts //`.split(" ");

/** Seeded numbers, ids and texts. */
export function textSource(seed: number) {
  const { fraction: random, below } = seeded(seed);
  const longTail = (mean: number) =>
    Math.ceil(mean * 0.61 * Math.exp(Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(6.283 * random())));
  const hex = (length: number) => Array.from({ length }, () => "0123456789abcdef"[below(16)]).join("");
  const uuid = () => [8, 4, 4, 4, 12].map(hex).join("-");
  const prose = Array.from({ length: 400_000 }, () => WORDS[below(WORDS.length)]).join(" ");
  const text = (mean: number) => {
    const length = Math.min(longTail(mean), prose.length / 2);
    const start = below(prose.length - length);
    return prose.slice(start, start + length);
  };
  return { below, longTail, hex, uuid, text };
}
