/** A session's whole transcript, put together from where its pieces are kept. */
import { checkpointsBySession } from "../../adapters/store/checkpoints.ts";
import { sessionByRef } from "../../adapters/store/sessions.ts";
import { textById, textIdsOf } from "../../adapters/store/transcripts.ts";
import { type Records, requireRecorder } from "../records.ts";
import { checkpointTranscripts } from "./explain.ts";

/**
 * The lines of these sessions and tasks, by ref: those in checkpoints, then those that wait for one. The waiting
 * ones are not redacted.
 */
export function keptTranscripts(records: Records, refs: number[]): Map<number, string[]> {
  const { store } = requireRecorder(records);
  const threads = refs.map((ref) => ({
    ...sessionByRef(store, ref),
    checkpoints: checkpointsBySession(store, ref).get(ref) ?? [],
  }));
  const written = checkpointTranscripts(records, [...new Set(threads.flatMap(({ checkpoints }) => checkpoints))]);
  return new Map(threads.map(({ ref, id, agent, checkpoints }) => {
    const waiting = (checkpoint: string | null) =>
      textIdsOf(store, ref, checkpoint).flatMap((id) => textById(store, id)?.split("\n").filter(Boolean) ?? []);
    const archived = (checkpoint: string) =>
      written.get(checkpoint)?.find((piece) => piece.agent === agent && (piece.task_id ?? piece.session_id) === id);
    const claimed = checkpoints.flatMap((checkpoint) => [...archived(checkpoint)?.lines ?? [], ...waiting(checkpoint)]);
    return [ref, [...claimed, ...waiting(null)]];
  }));
}
