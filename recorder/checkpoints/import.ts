/** Tells the store of checkpoints that it did not write: fetched ones, and those that outlived an earlier store. */
import type { AgentName } from "../../adapters/agents/list.ts";
import { checkpointRefs } from "../../adapters/checkpoints/archive.ts";
import { type Copy, readCopies } from "../../adapters/checkpoints/copies.ts";
import { Failure } from "../../adapters/failure.ts";
import { insertCall } from "../../adapters/store/calls.ts";
import { allCheckpoints, claimCall, markStale, saveSealed } from "../../adapters/store/checkpoints.ts";
import { commitsOf, noteLink } from "../../adapters/store/commits.ts";
import type { Store } from "../../adapters/store/store.ts";
import type { Recorder } from "../recorder.ts";

/** Imports every checkpoint of the archive that the store does not know. One that cannot be read is a problem. */
export function importCheckpoints({ store, paths }: Recorder): { imported: string[]; problems: string[] } {
  // In this order, since a checkpoint that is being written has its row before its ref.
  const refs = checkpointRefs(paths);
  const known = allCheckpoints(store);
  const copies = [...readCopies(paths, new Map([...refs].filter(([id]) => !known.has(id)))).values()];
  const valid = copies.filter((copy): copy is Copy => !(copy instanceof Failure));
  if (valid.length > 0) store.transaction(() => valid.forEach((copy) => importCopy(store, copy)));
  return {
    imported: valid.map(({ metadata }) => metadata.checkpoint_id),
    problems: copies.flatMap((copy) => copy instanceof Failure ? copy.message : []),
  };
}

/** Records a checkpoint that is in the archive: its commits as linked, its calls as claimed. Hold the write lock. */
export function importCopy(store: Store, { metadata, entries }: Pick<Copy, "metadata" | "entries">): void {
  const { checkpoint_id: id, created_at, branch, revision, commits, text } = metadata;
  saveSealed(store, {
    id,
    at: Date.parse(created_at),
    branch,
    revision,
    pruned: text === "pruned" ? "here" : null,
  });
  // A rebase here may have linked it to commits before it arrived.
  if (!new Set(commitsOf(store, id)).isSubsetOf(new Set(commits))) markStale(store, id);
  for (const commit of commits) noteLink(store, commit, id);
  for (const call of entries) {
    const agent = call.agent as AgentName;
    const isNew = insertCall(store, call, { agent, session: null, turn: null, suspected: 0, branch, checkpoint: id });
    if (!isNew) claimCall(store, id, agent, call.key);
  }
}
