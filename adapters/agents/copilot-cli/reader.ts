import { join } from "node:path";
import type { Cursor, Reader } from "../agent.ts";
import { readTranscript } from "./transcript.ts";
import { readUsageTable } from "./usage-table.ts";

interface Position {
  transcript: Cursor | null;
  lastRow: number;
}

/** Reads the transcript, then the calls that have not reached it yet, so that a budget check misses none. */
export const read: Reader = (thread, stored, emit, options) => {
  const before = stored as Position | null ?? { transcript: null, lastRow: 0 };
  const transcript = readTranscript(thread, before.transcript, emit, options);
  const table = join(thread.transcript, "../../../session-store.db");
  const lastRow = options?.transcriptOnly ? before.lastRow : readUsageTable(table, thread.id, before.lastRow, emit);
  return transcript === before.transcript && lastRow === before.lastRow ? stored : { transcript, lastRow };
};
