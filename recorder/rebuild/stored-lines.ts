/** Keeps a rebuild from storing again the transcript lines that checkpoints hold, or that were pruned from them. */
import { readArchive } from "../../adapters/checkpoints/archive.ts";
import type { Copy } from "../../adapters/checkpoints/copies.ts";
import { type Part, partsOf } from "../../adapters/store/checkpoints.ts";
import { forgetTextUpTo, lastTurnIn, shortenText, waitingLines } from "../../adapters/store/rebuilding.ts";
import { sessionByRef, updateSession } from "../../adapters/store/sessions.ts";
import type { Recorder } from "../recorder.ts";

/** Leaves waiting only the lines that came after each session's last checkpoint. */
export function dropStoredLines({ store, paths }: Recorder, copies: Copy[]): void {
  const parts = copies.flatMap(({ metadata: { checkpoint_id: id, text } }) =>
    partsOf(store, id).map((part): Part & { id: string; isGone: boolean } => (
      { ...part, id, isGone: text === "pruned" || text === "metadata_only" }
    ))
  );
  for (const [ref, shares] of Map.groupBy(parts, ({ session }) => session)) {
    const rows = waitingLines(store, ref).map(({ id, body }) => ({ id, lines: linesOf(body) }));
    const blobs = shares.flatMap(({ transcript }) => transcript ?? []);
    if (rows.length > 0 && blobs.length > 0) {
      const stored = readArchive(paths, blobs).flatMap((content) => linesOf(content?.toString() ?? ""));
      let left = storedCount(rows.flatMap(({ lines }) => lines), stored);
      for (const { id, lines } of rows) {
        if (left > 0) shortenText(store, id, lines.slice(left).map((line) => `${line}\n`).join(""));
        left -= lines.length;
      }
    }

    const gone = shares.findLast(({ isGone }) => isGone);
    if (!gone) continue;
    const session = sessionByRef(store, ref);
    // Nothing says which turn a subagent's lines were of, so all of them go.
    const turn = session.parent === null ? lastTurnIn(store, ref, gone.id) : null;
    forgetTextUpTo(store, ref, turn ?? Number.MAX_SAFE_INTEGER);
    updateSession(store, session, { description: null });
  }
}

function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

/**
 * How many of a log's first lines are stored. Redaction changes lines and agents rewrite their logs, so it goes by the
 * last stored line that the log has word for word, and counts on from there.
 */
function storedCount(log: string[], stored: string[]): number {
  const places = Map.groupBy(log.keys(), (place) => log[place]!);
  const anchor = stored.findLastIndex((line) => places.has(line));
  if (anchor < 0) return stored.length;
  const candidates = places.get(stored[anchor]!)!;
  return (candidates.findLast((place) => place <= anchor) ?? candidates[0]!) + stored.length - anchor;
}
