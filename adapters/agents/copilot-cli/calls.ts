/** Copilot CLI's model calls, which its transcript and its usage table both list. */
import type { Call } from "../../../machines/usage.ts";
import { inclusiveTokens } from "../inclusive-tokens.ts";
import type { Usage } from "./schemas.ts";

/**
 * The key that both lists give a call of `owner`, or null where it was not timed. They share no id and their timestamps
 * can differ, but each has the wait for the first token, to the nanosecond.
 */
export function sharedKey(owner: string, { inputTokens, outputTokens, timeToFirstTokenMs }: Usage): string | null {
  return timeToFirstTokenMs ? `${owner}:${inputTokens}:${outputTokens}:${timeToFirstTokenMs.toFixed(6)}` : null;
}

/** The ledger's row for these figures. */
export function callOf(key: string, at: number, usage: Usage): Call {
  const { model, inputTokens: input, outputTokens: output, cacheReadTokens, cacheWriteTokens } = usage;
  return {
    key,
    model: model ?? null,
    at,
    tokens: inclusiveTokens({ input, output, cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens }),
    estimated: false,
    apiCalls: 1,
  };
}
