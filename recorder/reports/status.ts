/** What is going on in a repository now. */
import { Failure } from "../../adapters/failure.ts";
import { gitHookProblems } from "../../adapters/install/git-hooks.ts";
import { executableState } from "../../adapters/install/executable.ts";
import { allPendingChanges } from "../../adapters/store/changes.ts";
import { type Fault, readFaults } from "../../adapters/store/faults.ts";
import { isEnabled } from "../../adapters/store/paths.ts";
import { sessionByRef, watchedRoots } from "../../adapters/store/sessions.ts";
import { enabledAgents } from "../installation/enabled-agents.ts";
import { prunePending } from "../pending.ts";
import type { Recorder } from "../recorder.ts";
import type { Records } from "../records.ts";
import { type SessionReport, sessionReports, sortedFiles } from "./sessions.ts";

export interface Status {
  enabled: boolean;
  agents: string[];
  /** The sessions that are open or have uncommitted work. */
  sessions: (SessionReport & { pending_files: string[] })[];
  /** What keeps Turnbook from working, each with its way out. */
  problems: string[];
  /** What went wrong in hooks since `doctor --fix` last ran. */
  faults: Fault[];
}

export function status(records: Records): Status {
  const { paths, recorder, repository, problem } = records;
  const enabled = isEnabled(paths);
  const problems = [
    problem ?? [],
    recorder?.settings instanceof Failure ? recorder.settings.message : [],
    enabled ? gitHookProblems(repository) : [],
    enabled && executableState() !== "ok" ? "the executable that hooks call is gone; run `turnbook doctor --fix`" : [],
  ].flat();
  return {
    enabled,
    agents: enabled ? enabledAgents(paths) : [],
    sessions: recorder ? currentSessions(recorder, problem === null) : [],
    problems,
    faults: readFaults(paths),
  };
}

function currentSessions(recorder: Recorder, isWritable: boolean): Status["sessions"] {
  const { store } = recorder;
  const changes = allPendingChanges(store);
  const pending = Map.groupBy(isWritable ? prunePending(recorder, changes) : changes, ({ root }) => root);
  const open = watchedRoots(store).filter(({ state }) => state !== "ended").map(({ ref }) => ref);
  return [...new Set([...open, ...pending.keys()])]
    .sort((a, b) => sessionByRef(store, b).lastAt - sessionByRef(store, a).lastAt)
    .map((ref) => ({
      ...sessionReports(store, ref)[0]!,
      pending_files: sortedFiles([pending.get(ref)?.map(({ path }) => path) ?? []]),
    }));
}
