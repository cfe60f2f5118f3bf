/**
 * Turns readings of a running total into rows. Each row's key holds the reading that it ends at, so the ledger alone
 * tells where counting stands, whatever became of read positions.
 */
import type { Call, Tokens } from "./usage.ts";

const KINDS = ["input", "cacheRead", "cacheWrite", "cacheWrite1h", "output"] as const;

/**
 * The row for what a counter gained since its `last` row, or null for nothing. A figure that dropped shows that the
 * counter restarted from zero, unless the reading is merely an older one.
 */
export function riseOf(reading: Call, last: Pick<Call, "key" | "at"> | undefined): Call | null {
  const { tokens } = reading;
  if (!tokens) return null;
  const [number = "0", figures = ""] = last?.key.slice(reading.key.length + 1).split(":") ?? [];
  const before = figures.split(",").map(Number);
  const rises = KINDS.map((kind, index) => tokens[kind] - (before[index] ?? 0));
  const dropped = rises.some((rise) => rise < 0);
  if (dropped ? reading.at < last!.at : rises.every((rise) => rise === 0)) return null;

  const rise: Tokens = { ...tokens };
  if (!dropped) KINDS.forEach((kind, index) => rise[kind] = rises[index]!);
  const place = String(Number(number) + 1).padStart(8, "0");
  return { ...reading, key: `${reading.key}:${place}:${KINDS.map((kind) => tokens[kind])}`, tokens: rise };
}
