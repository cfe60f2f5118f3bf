/** Decides what a commit links. */
import { join } from "node:path";
import type { DiffEntry } from "../../adapters/git/diff.ts";
import type { Borrowing } from "../../adapters/git/operation.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { pendingChanges, type StoredChange } from "../../adapters/store/changes.ts";
import type { CommitPlan } from "../../adapters/store/commits.ts";
import { unexaminedShells } from "../../adapters/store/shells.ts";
import { rootTurnAt } from "../../adapters/store/turns.ts";
import { forgetVisits, visitedFiles } from "../../adapters/store/visitors.ts";
import { nextId } from "../../adapters/store/next-id.ts";
import { statOf } from "../../adapters/worktree-file.ts";
import type { Recorder } from "../recorder.ts";
import { examineWorktree } from "../shell-changes.ts";
import { borrowedCheckpoints, copiedCheckpoints } from "./copied.ts";
import { type HeldChange, heldChanges, movedChanges } from "./held.ts";
import type { UnlinkedReason } from "./reasons.ts";
import { recommitted, type Undone } from "./undone.ts";

export interface CommitFacts {
  worktree: Repository;
  /** The roots whose agent ran the commit. */
  runners: number[];
  /** It was run by a session that another repository records. */
  byVisitor: boolean;
  diff(): DiffEntry[];
  /** The commit exists, so its files no longer show as dirty. */
  isMade: boolean;
  /** What it takes from other commits, and the recent resets whose commits it may make again. */
  borrowed?: Borrowing | null;
  resets?: Undone[];
  /** For a commit that no hook saw, whose borrowing left no trace: HEAD before it. */
  madeOn?: string;
  /** For one that had to wait in the spool: when it was made. */
  madeAt?: number;
}

/** A plan that links nothing. */
export function unlinkedPlan(reason: UnlinkedReason): CommitPlan {
  return { checkpoint: null, reason, sessions: [], held: [], carried: [] };
}

/** A plan that links these sessions with these changes. */
export function planOf(checkpoint: string, sessions: number[], held: HeldChange[]): CommitPlan {
  return {
    checkpoint,
    reason: null,
    sessions,
    // A change that started from the committed version keeps that version's print, to be known again in a rewrite.
    held: held.map(({ change, path, remains, base }) => ({
      change: change.id,
      editedAt: change.at,
      path,
      remains,
      ...change.before ? {} : { base },
    })),
    carried: [],
  };
}

/** Links the sessions whose change the commit holds, and those whose agent ran it. */
export function planCommit(
  recorder: Recorder,
  { worktree, runners, byVisitor, diff: readDiff, isMade, borrowed, resets = [], madeOn, madeAt }: CommitFacts,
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

  // What git wrote for a squash or a pick looks like the work of the shell command that asked for it.
  const isBorrowed = ({ path, at }: StoredChange) =>
    !!borrowed && at >= borrowed.at && (statOf(join(worktree.root, path))?.ctimeMs ?? 0) <= borrowed.at;
  const pending = pendingChanges(store, worktree.worktree).filter((change) => !isBorrowed(change));
  const held = pending.length > 0
    ? [...heldChanges(worktree, diff(), pending), ...movedChanges(worktree, diff(), pending)]
    : [];
  const sessions = [...new Set([...held.map(({ change }) => change.root), ...borrowed ? [] : runners])];
  const own = held.map(({ change }) => change);
  const carried = [
    ...madeOn ? copiedCheckpoints(store, worktree, diff(), madeOn, own) : [],
    ...borrowed ? borrowedCheckpoints(store, worktree, borrowed, diff()) : [],
    ...resets.length > 0 ? recommitted(store, worktree, resets, diff(), own) : [],
  ];

  const visited = new Set(visitedFiles(paths));
  const holdsVisit = visited.size > 0 && files().some((path) => visited.has(path));
  if (holdsVisit) forgetVisits(paths, new Set(files()));

  const turns = Object.fromEntries(sessions.map((root) => [root, rootTurnAt(store, root, madeAt)]));
  if (sessions.length > 0) return { ...planOf(nextId(store), sessions, held), carried, turns };
  if (borrowed) return { ...unlinkedPlan("replayed"), carried };
  if (byVisitor || holdsVisit) return { ...unlinkedPlan("other_repository"), carried };
  const isDiscarded = pending.some(({ path }) => files().includes(path));
  return { ...unlinkedPlan(isDiscarded ? "discarded" : "no_agent_work"), carried };
}
