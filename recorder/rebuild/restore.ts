/** Brings back what a store has lost: everything, or only its last transactions, as after a power cut. */
import { AGENT_NAMES } from "../../adapters/agents/list.ts";
import { checkpointRefs } from "../../adapters/checkpoints/archive.ts";
import { type Copy, readCopies } from "../../adapters/checkpoints/copies.ts";
import { Failure } from "../../adapters/failure.ts";
import { allPendingChanges } from "../../adapters/store/changes.ts";
import { allCheckpoints } from "../../adapters/store/checkpoints.ts";
import { inferModels, lastSessionRef, redateSessions } from "../../adapters/store/rebuilding.ts";
import { importCopy } from "../checkpoints/import.ts";
import { prunePending } from "../pending.ts";
import type { Recorder } from "../recorder.ts";
import { restoreShares } from "./from-checkpoints.ts";
import { closeSessions, findLogs, loggedCalls, ownThreads, readLogs } from "./from-logs.ts";
import { disownForeign, restoreCharges } from "./from-notes.ts";
import { dropStoredLines } from "./stored-lines.ts";

/**
 * Records the checkpoints that the store does not know, and reads the logs of all this repository's sessions, or of
 * those that the checkpoints link. Gives what could not be read.
 */
export async function restoreUnknown(recorder: Recorder, sessions: "all" | "linked"): Promise<string[]> {
  const { store, paths } = recorder;
  const refs = [...checkpointRefs(paths)].sort(([a], [b]) => a < b ? -1 : 1);
  const known = allCheckpoints(store);
  const read = [...readCopies(paths, new Map(refs.filter(([id]) => !known.has(id)))).values()];
  const readable = read.filter((copy): copy is Copy => !(copy instanceof Failure));
  const problems = read.flatMap((copy) => copy instanceof Failure ? copy.message : []);
  const own = ownThreads(paths, readable, sessions);
  await recorder.load(AGENT_NAMES);
  const logs = await findLogs(own, (problem) => problems.push(problem));
  const logged = loggedCalls(recorder, logs);

  store.transaction(() => {
    // Another process may have restored them since.
    const restored = allCheckpoints(store);
    const copies = readable.filter(({ metadata }) => !restored.has(metadata.checkpoint_id));
    const lastKnown = lastSessionRef(store);
    // A running total counts only by its rise, so what checkpoints hold of it must be there before the logs are read.
    for (const { metadata, entries } of copies) {
      importCopy(store, { metadata, entries: entries.filter(({ agent, key }) => !logged.has(`${agent} ${key}`)) });
    }
    readLogs(recorder, logs);
    for (const copy of copies) importCopy(store, copy);
    const lost = restoreShares(recorder, copies, own);
    dropStoredLines(recorder, copies);
    disownForeign(recorder, copies);
    restoreCharges(recorder);
    closeSessions(recorder, lastKnown, lost);
    inferModels(store, lastKnown);
    redateSessions(store, lastKnown);
  });
  prunePending(recorder, allPendingChanges(store));
  return problems;
}
