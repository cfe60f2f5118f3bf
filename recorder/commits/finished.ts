/** Links commits that already exist. */
import { commitAfter, digestOfDiff } from "../../adapters/git/commit-start.ts";
import { listCommits, readCommit } from "../../adapters/git/commits.ts";
import { commitDiff } from "../../adapters/git/diff.ts";
import { checkpointsIn } from "../../adapters/git/message.ts";
import { isRebasing } from "../../adapters/git/operation.ts";
import { currentBranch, type Repository } from "../../adapters/git/repository.ts";
import { liveness } from "../../adapters/processes.ts";
import { pendingChanges } from "../../adapters/store/changes.ts";
import {
  type CommitPlan,
  findCommit,
  releaseReservation,
  type Reservation,
  reservations,
} from "../../adapters/store/commits.ts";
import { watchedRoots } from "../../adapters/store/sessions.ts";
import { updateActivity } from "../activity.ts";
import { prunePending } from "../pending.ts";
import type { Recorder } from "../recorder.ts";
import { claimForCommit } from "./claim.ts";
import { type Caller, isVisitor, runnersOf } from "./runner.ts";
import { linkWatchedCommits } from "./watched.ts";

/** A commit as `post-commit` sees it. It is plain JSON, so that it can be spooled. */
export interface FinishedCommit {
  kind: "commit";
  worktree: string;
  commit: string;
  /** The git process that made it. */
  process: string | null;
  isReplay: boolean;
  caller: Caller;
  /** Set where it had to be spooled. */
  madeAt?: number;
}

/** Claims what was reserved for the commit. Where nothing was, because the store was busy, it is linked without a trailer. */
export async function linkFinishedCommit(recorder: Recorder, finished: FinishedCommit): Promise<void> {
  const { store } = recorder;
  const { commit, caller, madeAt } = finished;
  const worktree = recorder.worktree(finished.worktree);
  if (!worktree) return;
  if (madeAt !== undefined) await linkWatchedCommits(recorder, { before: commit });
  const reserved = reservations(store).find((it) =>
    it.worktree === finished.worktree && it.process === finished.process
  );
  if (reserved) return complete(recorder, worktree, commit, reserved, reserved);
  // An earlier commit may have lost its last hook.
  resolveReservations(recorder);
  if (findCommit(store, commit)) return;
  // Nearly every commit has a reservation, and needs none of this code.
  const [{ planCommit, unlinkedPlan }, { readRoots }, { settle }] = await Promise.all([
    import("./plan.ts"),
    import("../catch-up.ts"),
    import("../settle.ts"),
  ]);
  if (finished.isReplay) return complete(recorder, worktree, commit, unlinkedPlan("replayed"));
  await readRoots(recorder, watchedRoots(store));
  const plan = planCommit(recorder, {
    worktree,
    runners: runnersOf(recorder, caller),
    byVisitor: isVisitor(recorder, caller),
    diff: () => commitDiff(worktree, commit),
    isMade: true,
    madeAt,
  });
  settle(recorder);
  complete(recorder, worktree, commit, plan);
}

/**
 * Completes each reservation whose git is gone but whose commit exists, as when `post-commit` was killed. The others
 * are of abandoned commits, and are released and returned.
 */
export function resolveReservations(recorder: Recorder): Reservation[] {
  const { store } = recorder;
  return reservations(store).filter(({ process }) => liveness(process) !== "alive").filter((reservation) => {
    const worktree = recorder.worktree(reservation.worktree);
    const commit = worktree && (commitAsStaged(worktree, reservation) ?? commitNaming(worktree, reservation));
    if (commit) complete(recorder, worktree, commit, reservation, reservation);
    else store.transaction(() => releaseReservation(store, reservation) && updateActivity(recorder));
    return !commit;
  });
}

/** HEAD's next commit, unless its date or its changes show that it is a later one that ran no hooks. */
function commitAsStaged(worktree: Repository, { start }: Reservation): string | undefined {
  const move = start && commitAfter(worktree, start);
  if (!move || (readCommit(worktree, move.to)?.at ?? Infinity) > start.datedAt) return undefined;
  if (start.staged === null) return move.action.includes("amend") ? undefined : move.to;
  const diff = commitDiff(worktree, move.to, move.action.includes("amend") ? move.from : undefined);
  return digestOfDiff(diff) === start.staged ? move.to : undefined;
}

/** Only recent commits are searched for the trailer, so that the cost does not grow with history. */
function commitNaming(worktree: Repository, { checkpoint }: Reservation): string | undefined {
  if (checkpoint === null) return undefined;
  const recent = listCommits(worktree, [], ["--all", "--reflog", "-200"]);
  return recent.findLast(({ message }) => checkpointsIn(message).includes(checkpoint))?.oid;
}

function complete(
  recorder: Recorder,
  worktree: Repository,
  commit: string,
  plan: CommitPlan,
  reservation?: Reservation,
): void {
  const { store } = recorder;
  store.transaction(() => {
    if (reservation ? !releaseReservation(store, reservation) : findCommit(store, commit)) return;
    claimForCommit(recorder, plan, commit, currentBranch(worktree));
    updateActivity(recorder);
  });
  // In the middle of a rebase the working tree says nothing about what is pending.
  if (plan.reason === "replayed" && isRebasing(worktree)) return;
  const pending = pendingChanges(store, worktree.worktree);
  if (prunePending(recorder, pending).length < pending.length) store.transaction(() => updateActivity(recorder));
}
