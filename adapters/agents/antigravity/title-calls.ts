/** Reads calls out of the title feed, which samples a conversation whenever its state changes. */
import type { Agent } from "../agent.ts";
import { jsonlReader, type Line } from "../jsonl-reader.ts";
import { type Snapshot, snapshotSchema } from "./schemas.ts";
import { feedFile } from "./title-feed.ts";

/** The latest figures that the feed has shown. */
type Memo = Omit<Snapshot, "at">;

const read = jsonlReader<Memo>({ start: () => ({ total: null, call: null }), read: readSnapshot });

export const readSamples: NonNullable<Agent["readSamples"]> = (id, cursor, emit) =>
  read({ id, transcript: feedFile(id) }, cursor, (fact) => fact.kind === "call" && emit(fact.call));

function readSnapshot({ row, memo, thread, emit }: Line<Memo>): void {
  const { data } = snapshotSchema.safeParse(row);
  if (!data) return;
  const { at, total, call } = data;
  // The first total holds the conversation's past, and one that went back has restarted: neither shows a rise.
  const rise = total !== null && memo.total !== null && total >= memo.total ? total - memo.total : null;
  const fresh = call && isAnotherCall(call, memo.call, rise) ? call : null;
  memo.total = total ?? memo.total;
  memo.call = call ?? memo.call;

  const [input, cacheRead, cacheWrite, ownOutput] = fresh ?? [0, 0, 0, 0];
  const output = rise ?? ownOutput;
  if (!fresh && output === 0) return;
  const tokens = { input, cacheRead, cacheWrite, cacheWrite1h: 0, output };
  const key = `${thread.id}:${total}:${call}`;
  emit({ kind: "call", call: { key, model: null, at, tokens, estimated: true, apiCalls: fresh ? 1 : 0 } });
}

/** A call's output grows while it streams. With the same input it is another only if all its output is new. */
function isAnotherCall(call: NonNullable<Snapshot["call"]>, last: Snapshot["call"], rise: number | null): boolean {
  if (!last || call.slice(0, 3).some((figure, index) => figure !== last[index])) return true;
  return call[3] !== last[3] && last[3] > 0 && rise !== null && rise >= call[3];
}
