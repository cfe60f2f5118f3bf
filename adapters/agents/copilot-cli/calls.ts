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
    accounting: z.nullish(z.object({ sourceSessionId: maybeText, sequence: maybeCount })),
  })
);

/** The call that `owner` finished at this time. The two lists share no id, but they agree to the millisecond. */
export function callOf(owner: string, at: number, usage: z.infer<typeof usageSchema>): Call {
  const { model, inputTokens: input, outputTokens: output, cacheReadTokens, cacheWriteTokens } = usage;
  return {
    key: `${owner}:${at}:${input ?? ""}:${output ?? ""}`,
    model: model ?? null,
    at,
    tokens: inclusiveTokens({ input, output, cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens }),
    estimated: false,
    apiCalls: 1,
  };
}
