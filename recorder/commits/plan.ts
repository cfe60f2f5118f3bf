/** Decides what a commit links. */
import { ulid } from "ulid";
import type { DiffEntry } from "../../adapters/git/diff.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { pendingChanges } from "../../adapters/store/changes.ts";
import type { CommitPlan } from "../../adapters/store/commits.ts";
import { unexaminedShells } from "../../adapters/store/shells.ts";
import { forgetVisits, visitedFiles } from "../../adapters/store/visitors.ts";
import type { Recorder } from "../recorder.ts";
import { examineWorktree } from "../shell-changes.ts";
import { heldChanges } from "./held.ts";
import type { UnlinkedReason } from "./reasons.ts";

export interface CommitFacts {
  worktree: Repository;
  /** The roots whose agent ran the commit. */
  runners: number[];
  /** It was run by a session that another repository records. */
  byVisitor: boolean;
  diff(): DiffEntry[];
  /** The commit exists, so its files no longer show as dirty. */
  isMade: boolean;
}

/** A plan that links nothing. */
export function unlinkedPlan(reason: UnlinkedReason): CommitPlan {
  return { checkpoint: null, reason, sessions: [], held: [] };
}

/** Links the sessions whose change the commit holds, and those whose agent ran it. */
export function planCommit(
  recorder: Recorder,
  { worktree, runners, byVisitor, diff: readDiff, isMade }: CommitFacts,
): CommitPlan {
  const { store, paths } = recorder;
  let entries: DiffEntry[] | undefined;
  const diff = () => entries ??= readDiff();
  const files = () => diff().flatMap(({ path, oldPath }) => [path, oldPath]);

  const runs = unexaminedShells(store).filter((run) =>
    run.worktree === worktree.worktree || runners.includes(run.root)
  );
  if (runs.length > 0) {
    examineWorktree(recorder, worktree, [
      ...new Set(runs.map(({ root }) => root)),
    ], isMade ? files() : []);
  }

  const pending = pendingChanges(store, worktree.worktree);
  const held = pending.length > 0 ? heldChanges(worktree, diff(), pending) : [];
  const sessions = [...new Set([...held.map(({ change }) => change.root), ...runners])];

  const visited = new Set(visitedFiles(paths));
  const holdsVisit = visited.size > 0 && files().some((path) => visited.has(path));
  if (holdsVisit) forgetVisits(paths, new Set(files()));

  if (sessions.length === 0) {
    if (byVisitor || holdsVisit) return unlinkedPlan("other_repository");
    return unlinkedPlan(pending.some(({ path }) => files().includes(path)) ? "discarded" : "no_agent_work");
  }
  return {
    checkpoint: ulid(undefined, Math.random),
    reason: null,
    sessions,
    held: held.map(({ change, path, remains }) => ({ change: change.id, path, remains })),
  };
}
