/** Links commits that an agent's shell command made without git's hooks running. Some agents turn them off. */
import { commitDiff } from "../../adapters/git/diff.ts";
import { type HeadMark, movesSince } from "../../adapters/git/head-watch.ts";
import { isNewWork } from "../../adapters/git/operation.ts";
import type { ReflogEntry } from "../../adapters/git/reflog.ts";
import { currentBranch, type Repository } from "../../adapters/git/repository.ts";
import { pendingChanges, selectChanges } from "../../adapters/store/changes.ts";
import { type CommitPlan, findCommit, linkCommit, reservations } from "../../adapters/store/commits.ts";
import { sessionByRef, watchedRoots } from "../../adapters/store/sessions.ts";
import type { WatchedShell } from "../../adapters/store/shells.ts";
import type { Store } from "../../adapters/store/store.ts";
import { rootTurnAt } from "../../adapters/store/turns.ts";
import { updateActivity } from "../activity.ts";
import { readRoots } from "../catch-up.ts";
import { prunePending } from "../pending.ts";
import type { Recorder } from "../recorder.ts";
import { examineWorktree } from "../shell-changes.ts";

/** A worktree whose HEAD moved while a command ran. */
export interface Movement extends WatchedShell {
  worktree: Repository;
  mark: HeadMark;
  /** The commands that started before this one's commits could be linked. */
  later: WatchedShell[];
  /** This commit and those after it are left alone. */
  before?: string;
}

/** Links the new commits that no git hook has seen. They get no trailer. */
export async function linkUnheardCommits(recorder: Recorder, movement: Movement): Promise<void> {
  const { store } = recorder;
  const { worktree, mark, root, run, before } = movement;
  const isUnheard = ({ to }: ReflogEntry) => !findCommit(store, to);
  const since = movesSince(worktree, mark, run.started);
  const end = since.findIndex(({ to }) => to === before);
  const all = since.slice(0, end < 0 ? undefined : end).filter(({ action }) => isNewWork(action));
  const moves = all.filter(isUnheard);
  if (moves.length === 0) return;

  (await import("./finished.ts")).resolveReservations(recorder);
  // Somebody's commit is between its hooks right now, and those will link it.
  if (reservations(store).some((reservation) => reservation.worktree === worktree.worktree)) moves.pop();
  const others = watchedRoots(store).filter(({ ref }) => ref !== root);
  await readRoots(recorder, [sessionByRef(store, root), ...others]);
  await linkInOrder(recorder, movement, moves.filter(isUnheard), all);
  await (await import("../checkpoints/write.ts")).writeStaleCheckpoints(recorder);
}

/** The working tree shows only what the last commit left, so changes are found before the first and pruned after all. */
async function linkInOrder(
  recorder: Recorder,
  movement: Movement,
  moves: ReflogEntry[],
  all: ReflogEntry[],
): Promise<void> {
  const { store } = recorder;
  const { worktree, root, watch, later } = movement;
  const [{ planCommit }, { claimForCommit }] = await Promise.all([import("./plan.ts"), import("./claim.ts")]);
  const commits = moves.map(({ from, to, action }) => {
    const amended = action.includes("amend") ? from : undefined;
    return { oid: to, madeOn: from, amended, diff: commitDiff(worktree, to, amended) };
  });
  const files = commits.flatMap(({ diff }) => diff.flatMap(({ path, oldPath }) => [path, oldPath]));
  const examinedAt = Date.now();
  examineWorktree(recorder, worktree, [...new Set([root, ...later.map(({ root }) => root)])], files);
  // What was staged beforehand is in the command's first commit. What it stages itself is taken to be in its last.
  const borrowedBy = (oid: string) =>
    (oid === all[0]!.to ? new Map(watch.borrowed).get(worktree.worktree) : null) ??
      (oid === all.at(-1)!.to && watch.borrows ? { at: examinedAt, commits: [] } : null);

  for (const { oid, madeOn, amended, diff } of commits) {
    const maker = makerOf(movement, oid);
    const runners = maker.watch.isRunner ? [maker.root] : [];
    const plan = planCommit(recorder, {
      worktree,
      runners,
      byVisitor: false,
      diff: () => diff,
      isMade: true,
      madeOn,
      borrowed: borrowedBy(oid),
    });
    const turns = turnsBehind(store, plan, maker);
    store.transaction(() => {
      if (findCommit(store, oid)) return;
      claimForCommit(recorder, { ...plan, turns }, oid, currentBranch(worktree));
      for (const checkpoint of amended && findCommit(store, amended)?.checkpoints || []) {
        linkCommit(store, oid, checkpoint);
      }
    });
  }
  prunePending(recorder, pendingChanges(store, worktree.worktree));
  store.transaction(() => updateActivity(recorder));
}

/** The command that made the commit: the last to start before it, of a later turn or another session's that may commit. */
function makerOf(movement: Movement, commit: string): WatchedShell {
  const { worktree, root, run: own, later } = movement;
  return later.findLast(({ root: other, run, watch }) =>
    (other === root ? run.turn > own.turn && !own.background : watch.isRunner) &&
    watch.marks.some(([name, mark]) =>
      name === worktree.worktree && movesSince(worktree, mark, run.started).some(({ to }) => to === commit)
    )
  ) ?? movement;
}

/** The command's own turn. For another session, its turn when the command started, or that of a later change of its. */
function turnsBehind(store: Store, plan: CommitPlan, { root, run, watch }: WatchedShell): CommitPlan["turns"] {
  if (run.background) return {};
  const held = plan.held.flatMap(({ change }) => selectChanges(store, "changes.id = ?", change));
  const turnOf = (other: number) =>
    held.reduce((last, it) => it.root === other ? Math.max(last, it.turn) : last, rootTurnAt(store, other, watch.at));
  return Object.fromEntries(plan.sessions.map((ref) => [ref, ref === root ? run.turn : turnOf(ref)]));
}
