/** Copilot CLI's model calls, which its transcript and its usage table both list. */
import * as z from "zod/mini";
import type { Call } from "../../../machines/usage.ts";
import { inclusiveTokens } from "../inclusive-tokens.ts";
import { maybeCount, maybeText } from "../payload.ts";

/** One call's figures. Its input includes cache reads and writes. */
export const usageSchema = z.lazy(() =>
  z.object({
    model: maybeText,
    inputTokens: z.catch(maybeCount, null),
    outputTokens: z.catch(maybeCount, null),
    cacheReadTokens: z.catch(maybeCount, null),
    cacheWriteTokens: z.catch(maybeCount, null),
    timeToFirstTokenMs: z.catch(z.nullish(z.number()), null),
    accounting: z.nullish(z.object({ sourceSessionId: maybeText, sequence: maybeCount })),
  })
);

type Usage = z.infer<typeof usageSchema>;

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
