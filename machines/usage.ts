/** The tokens of one model call. The five parts never overlap. */
export interface Tokens {
  /** Without cache reads and writes. */
  input: number;
  cacheRead: number;
  /** Cache writes at the default (5-minute) lifetime. */
  cacheWrite: number;
  cacheWrite1h: number;
  /** With reasoning. */
  output: number;
}

/** One row of the ledger. */
export interface Call {
  /** The call's own identity, unique within its agent. */
  key: string;
  model: string | null;
  /** Milliseconds since the epoch. */
  at: number;
  /** Null when the call was seen without token figures. */
  tokens: Tokens | null;
  /** The row comes from a sum or a sampled feed, so it is priced without long-context tiers. */
  estimated: boolean;
  /** How many API calls the row stands for; null where the agent reports only sums. */
  apiCalls: number | null;
}

/** A sum over calls, as every report prints it. */
export interface Usage {
  input_tokens: number;
  cache_read_tokens: number;
  cache_creation_tokens: number;
  output_tokens: number;
  api_call_count: number | null;
  unknown_calls: number;
  cost_usd: number | null;
  unpriced_calls: number;
  estimated: boolean;
}

/** Every time zone's days begin on a quarter of an hour. */
export const QUARTER_HOUR_MS = 900_000;

/** Calls that no report tells apart: of one owner, model, branch and quarter of an hour. */
export interface UsageSlice {
  at: number;
  model: string | null;
  branch: string | null;
  /** The top-level session, and the subagent if one made the calls. */
  session: string;
  task: string | null;
  usage: Usage;
}

/** The usage of no calls at all. */
export const NO_USAGE: Usage = {
  input_tokens: 0,
  cache_read_tokens: 0,
  cache_creation_tokens: 0,
  output_tokens: 0,
  api_call_count: 0,
  unknown_calls: 0,
  cost_usd: null,
  unpriced_calls: 0,
  estimated: false,
};

/** One call as a usage, given its cost or null for an unpriced call. */
export function usageOfCall(
  { tokens, estimated, apiCalls }: Omit<Call, "key" | "model" | "at">,
  cost: number | null,
): Usage {
  return {
    input_tokens: tokens?.input ?? 0,
    cache_read_tokens: tokens?.cacheRead ?? 0,
    cache_creation_tokens: tokens ? tokens.cacheWrite + tokens.cacheWrite1h : 0,
    output_tokens: tokens?.output ?? 0,
    api_call_count: apiCalls,
    unknown_calls: tokens ? 0 : 1,
    cost_usd: cost,
    unpriced_calls: tokens && cost === null ? 1 : 0,
    estimated,
  };
}

/** Adds `part` to `sum` in place. The call count is unknown once any part's is. */
export function addUsage(sum: Usage, part: Usage): void {
  sum.input_tokens += part.input_tokens;
  sum.cache_read_tokens += part.cache_read_tokens;
  sum.cache_creation_tokens += part.cache_creation_tokens;
  sum.output_tokens += part.output_tokens;
  sum.api_call_count = sum.api_call_count === null || part.api_call_count === null
    ? null
    : sum.api_call_count + part.api_call_count;
  sum.unknown_calls += part.unknown_calls;
  sum.unpriced_calls += part.unpriced_calls;
  sum.estimated ||= part.estimated;
  if (part.cost_usd !== null) sum.cost_usd = roundDollars((sum.cost_usd ?? 0) + part.cost_usd);
}

/** The sum of usages. */
export function sumUsage(parts: Iterable<Usage | null>): Usage {
  const sum = { ...NO_USAGE };
  for (const part of parts) if (part) addUsage(sum, part);
  return sum;
}

/** The usage as JSON shows it: null where the agent reported no token figures, so that unknown never reads as zero. */
export function reported(usage: Usage): Usage | null {
  return totalTokens(usage) > 0 || usage.cost_usd !== null || usage.unpriced_calls > 0 ? usage : null;
}

/** All four kinds of token together. */
export function totalTokens(usage: Usage): number {
  return usage.input_tokens + usage.cache_read_tokens + usage.cache_creation_tokens + usage.output_tokens;
}

/** Drops the noise of floating-point addition, so that a sum does not depend on its order. */
export function roundDollars(usd: number): number {
  return Math.round(usd * 1e10) / 1e10;
}

/** The larger of two readings of one call, kind by kind: `known` itself where the other raises nothing. */
export function raiseTokens(known: Tokens | null, copy: Tokens | null): Tokens | null {
  if (!known || !copy) return known ?? copy;
  // The two lifetimes of a cache write are one figure, which a copy may or may not split.
  const writes = copy.cacheWrite + copy.cacheWrite1h > known.cacheWrite + known.cacheWrite1h ? copy : known;
  if (
    writes === known && copy.input <= known.input && copy.cacheRead <= known.cacheRead && copy.output <= known.output
  ) {
    return known;
  }
  return {
    input: Math.max(known.input, copy.input),
    cacheRead: Math.max(known.cacheRead, copy.cacheRead),
    cacheWrite: writes.cacheWrite,
    cacheWrite1h: writes.cacheWrite1h,
    output: Math.max(known.output, copy.output),
  };
}

/** Whether every figure is a whole number of 0 or more. */
export function areCounts({ input, cacheRead, cacheWrite, cacheWrite1h, output }: Tokens): boolean {
  const isCount = (value: number) => Number.isSafeInteger(value) && value >= 0;
  return isCount(input) && isCount(cacheRead) && isCount(cacheWrite) && isCount(cacheWrite1h) && isCount(output);
}
