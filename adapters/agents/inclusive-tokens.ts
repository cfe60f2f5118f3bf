import type { Tokens } from "../../machines/usage.ts";

type Figures = Record<"input" | "cacheRead" | "cacheWrite" | "output", number | null | undefined>;

/** A call's tokens from figures whose input includes cache reads and writes. Null where it has no input or output figure. */
export function inclusiveTokens({ input, cacheRead, cacheWrite, output }: Figures): Tokens | null {
  if (typeof (input ?? output) !== "number") return null;
  cacheRead ??= 0;
  cacheWrite ??= 0;
  const uncached = Math.max((input ?? 0) - cacheRead - cacheWrite, 0);
  return { input: uncached, cacheRead, cacheWrite, cacheWrite1h: 0, output: output ?? 0 };
}
