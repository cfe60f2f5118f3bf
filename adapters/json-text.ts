/** Far more than any real input has, and far less than what overflows the stack of whatever walks the value next. */
const MAX_DEPTH = 500;

/** The value of a JSON text, or undefined where it is not JSON or is nested too deeply. */
export function parseJson(text: string): unknown {
  const value = parseJsonOfAnyDepth(text);
  return text.length > 2 * MAX_DEPTH && isDeeperThan(MAX_DEPTH, value) ? undefined : value;
}

/** Like {@link parseJson}, for a caller that looks only at a few fields and never walks the value. */
export function parseJsonOfAnyDepth(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Object.values(value)) if (isDeeperThan(levels - 1, inner)) return true;
  return false;
}
