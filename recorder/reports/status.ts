/** What is going on in a repository now. */
import { Failure } from "../../adapters/failure.ts";
import { gitHookProblems } from "../../adapters/install/git-hooks.ts";
import { executableState } from "../../adapters/install/executable.ts";
import { allPendingChanges } from "../../adapters/store/changes.ts";
import type { Fault } from "../../adapters/store/fault-schemas.ts";
import { readFaults } from "../../adapters/store/faults.ts";
import { isEnabled } from "../../adapters/store/paths.ts";
import { sessionByRef, watchedRoots } from "../../adapters/store/sessions.ts";
import type { Budget } from "../../machines/budget/caps.ts";
import { budgetInForce } from "../budget/in-force.ts";
import { type BudgetReport, budgetReports } from "../budget/report.ts";
import { enabledAgents } from "../installation/enabled-agents.ts";
import { prunePending } from "../pending.ts";
import type { Recorder } from "../recorder.ts";
import type { Records } from "../records.ts";
import { sortedFiles } from "../tasks.ts";
import { type SessionReport, sessionReports } from "./sessions.ts";

export interface Status {
  enabled: boolean;
  agents: string[];
  /** The sessions that are open or have uncommitted work. */
  sessions: (SessionReport & { pending_files: string[]; budget: BudgetReport | null })[];
  /** Null where none is set, or where it cannot be read, which is then a problem. */
  budget: Budget | null;
  /** What keeps Turnbook from working, each with its way out. */
  problems: string[];
  /** What went wrong in hooks since `doctor --fix` last ran. */
  faults: Fault[];
}

export async function status(records: Records): Promise<Status> {
  const { paths, recorder, repository, problem } = records;
  const enabled = isEnabled(paths);
  const inForce = enabled ? budgetInForce(repository, recorder?.settings) : null;
  const budget = inForce instanceof Failure ? null : inForce;
  const broken = [recorder?.settings, inForce].find((settings) => settings instanceof Failure);
  const problems = [
    [problem ?? [], broken?.message ?? []].flat()
      .map((cause) => inForce ? `a budget is set, so delegation is refused until this is mended: ${cause}` : cause),
    enabled ? gitHookProblems(repository) : [],
    enabled && executableState() !== "ok" ? "the executable that hooks call is gone; run `turnbook doctor --fix`" : [],
  ].flat();
  return {
    enabled,
    agents: enabled ? enabledAgents(paths) : [],
    sessions: recorder ? await currentSessions(recorder, problem === null, budget) : [],
    budget,
    problems,
    faults: readFaults(paths),
  };
}

async function currentSessions(
  recorder: Recorder,
  isWritable: boolean,
  budget: Budget | null,
): Promise<Status["sessions"]> {
  const { store } = recorder;
  const changes = allPendingChanges(store);
  const pending = Map.groupBy(isWritable ? prunePending(recorder, changes) : changes, ({ root }) => root);
  const open = watchedRoots(store).filter(({ state }) => state !== "ended").map(({ ref }) => ref);
  const roots = [...new Set([...open, ...pending.keys()])].map((ref) => sessionByRef(store, ref))
    .sort((a, b) => b.lastAt - a.lastAt);
  const standings = budget ? await budgetReports(recorder, roots, budget) : [];
  return roots.map(({ ref }, index) => ({
    ...sessionReports(store, ref)[0]!,
    pending_files: sortedFiles([pending.get(ref)?.map(({ path }) => path) ?? []]),
    budget: standings[index] ?? null,
  }));
}
