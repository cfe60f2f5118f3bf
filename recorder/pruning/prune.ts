/** Works out what a prune selects, and carries it out. */
import { readCopies } from "../../adapters/checkpoints/copies.ts";
import { refOf } from "../../adapters/checkpoints/format.ts";
import { Failure } from "../../adapters/failure.ts";
import { allCheckpoints, type CheckpointRow, checkpointsBySession, partsOf } from "../../adapters/store/checkpoints.ts";
import { importCheckpoints } from "../checkpoints/import.ts";
import { checkpointsOfTarget } from "../commits/target.ts";
import type { Recorder } from "../recorder.ts";
import { type Records, requireRecorder } from "../records.ts";
import { dropText, purgeIfRequested } from "./checkpoint-text.ts";
import { oldSessions, removeSession } from "./old-sessions.ts";

export type Selection =
  /** A checkpoint's id, or a commit. */
  | { target: string }
  /** Sessions that ended before this time, and perhaps the text of checkpoints that were made before it. */
  | { before: number; checkpoints: boolean };

export interface Pruned {
  /** The sessions whose records go. */
  sessions: string[];
  /** Sessions that are old enough, and stay because they have pending work or share a checkpoint with one that stays. */
  kept_sessions: string[];
  /** The checkpoints whose text goes. */
  checkpoints: string[];
  /** Other checkpoints that hold one of the same prompts, because one turn made several commits. */
  same_prompts_in: string[];
}

/** Prunes this clone. With `everywhere`, a sync then does the same to the remote. Hold the upkeep lock. */
export async function prune(
  records: Records,
  selection: Selection,
  { dryRun, everywhere }: { dryRun: boolean; everywhere: boolean },
): Promise<Pruned> {
  const recorder = requireRecorder(records);
  const { store } = recorder;
  importCheckpoints(recorder);
  const where = everywhere ? "everywhere" : "here";
  const pruned = store.transaction((): Pruned => {
    const { removable = [], needed = [] } = "before" in selection ? oldSessions(store, selection.before) : {};
    const checkpoints = selectedCheckpoints(records, selection)
      .filter(({ pruned }) => pruned !== where && pruned !== "everywhere").map(({ id }) => id);
    const same_prompts_in = "target" in selection ? withSamePrompts(recorder, checkpoints) : [];
    if (!dryRun) {
      for (const id of checkpoints) dropText(store, id, where);
      for (const root of removable) removeSession(recorder, root);
    }
    const [sessions, kept_sessions] = [removable.map(({ id }) => id), needed.map(({ id }) => id)];
    return { sessions, kept_sessions, checkpoints, same_prompts_in };
  });
  if (!dryRun) await purgeIfRequested(recorder);
  return pruned;
}

function selectedCheckpoints(records: Records, selection: Selection): CheckpointRow[] {
  const rows = allCheckpoints(requireRecorder(records).store);
  if ("before" in selection) {
    return [...rows.values()].filter(({ at }) => selection.checkpoints && at < selection.before);
  }
  return checkpointsOfTarget(records, selection.target).map((id) => {
    const row = rows.get(id);
    if (!row) throw new Failure(`no checkpoint ${id} in this clone; \`turnbook sync\` fetches shared ones`);
    return row;
  });
}

function withSamePrompts({ store, paths }: Recorder, ids: string[]): string[] {
  const sessions = ids.flatMap((id) => partsOf(store, id).map(({ session }) => session));
  const related = sessions.flatMap((ref) => checkpointsBySession(store, ref).get(ref) ?? []);
  const copies = readCopies(paths, new Map([...ids, ...related].map((id) => [id, refOf(id)])));
  const promptsOf = (id: string) => {
    const copy = copies.get(id)!;
    return copy instanceof Failure ? [] : copy.metadata.sessions.flatMap(({ prompts }) => prompts);
  };
  const going = new Set(ids.flatMap(promptsOf));
  return [...copies.keys()].filter((id) => !ids.includes(id) && promptsOf(id).some((prompt) => going.has(prompt)));
}
