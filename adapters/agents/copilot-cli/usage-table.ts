/** Reads the table in which Copilot CLI notes each call at once, while its transcript waits in a buffer. */
import { query } from "../agent-database.ts";
import type { Fact } from "../facts.ts";
import { timeOf } from "../payload.ts";
import { callOf, sharedKey } from "./calls.ts";
import { usageRowSchema, usageSchema } from "./schemas.ts";

/** Only the conversations' own calls, whose owners the transcript is known to name in the same way. */
const QUERY = `SELECT id, agent_id, created_at, model, input_tokens AS inputTokens, output_tokens AS outputTokens,
  cache_read_tokens AS cacheReadTokens, cache_write_tokens AS cacheWriteTokens,
  time_to_first_token_ms AS timeToFirstTokenMs FROM assistant_usage_events
  WHERE session_id = ? AND id > ? AND initiator IN ('user', 'agent', 'sub-agent') ORDER BY id`;

/** Emits the session's calls in the rows after `lastRow`, and gives the last row now. */
export function readUsageTable(file: string, sessionId: string, lastRow: number, emit: (fact: Fact) => void): number {
  for (const row of rowsAfter(file, sessionId, lastRow)) {
    const { data } = usageRowSchema.safeParse(row);
    const usage = usageSchema.safeParse(row).data;
    const key = data && usage && sharedKey(data.agent_id ?? sessionId, usage);
    if (!key) continue;
    const call = callOf(key, timeOf(data.created_at) ?? 0, usage);
    emit({
      kind: "call",
      call,
      ahead: true,
      about: data.agent_id ? { id: data.agent_id, transcript: null } : undefined,
    });
    lastRow = data.id;
  }
  return lastRow;
}

function rowsAfter(file: string, sessionId: string, lastRow: number): unknown[] {
  try {
    return query(file, 0, QUERY, [sessionId, lastRow]);
  } catch {
    // The table is Copilot's own affair, and may be locked or different. The transcript has the same calls shortly.
    return [];
  }
}
