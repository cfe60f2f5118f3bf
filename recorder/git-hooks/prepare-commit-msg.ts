/** An id is only reserved before the commit, because git may still abort it. */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../adapters/failure.ts";
import { commitStart, digestOfDiff } from "../../adapters/git/commit-start.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { type DiffEntry, stagedDiff } from "../../adapters/git/diff.ts";
import { checkpointsIn, MessageFile } from "../../adapters/git/message.ts";
import { borrowing, isAmend, isReplay } from "../../adapters/git/operation.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { callingGit } from "../../adapters/processes.ts";
import { saveReservation } from "../../adapters/store/commits.ts";
import { type StorePaths, storePaths } from "../../adapters/store/paths.ts";
import { isStoreFault } from "../../adapters/store/store.ts";
import { updateActivity } from "../activity.ts";
import { catchUp } from "../catch-up.ts";
import { resolveReservations } from "../commits/finished.ts";
import { linksOf } from "../commits/links.ts";
import { followRewrites } from "../commits/rewrites.ts";
import { currentCaller, isVisitor, runnersOf } from "../commits/runner.ts";
import { planCommit, unlinkedPlan } from "../commits/plan.ts";
import { withRecorder } from "./with-recorder.ts";

/** Reserves the commit's checkpoint, or where the store cannot be written, notes in the spool that a commit has begun. */
export async function prepareCommitMessage(repository: Repository, args: string[]): Promise<void> {
  try {
    await reserve(repository, args);
  } catch (error) {
    const gitProcess = callingGit();
    if (isStoreFault(error) && !isReplay(repository, gitProcess?.args ?? [])) {
      const [{ spoolForLater }, { begunCommit }] = await Promise.all([
        import("../agent-hook.ts"),
        import("../commits/begun.ts"),
      ]);
      spoolForLater(storePaths(repository.commonDir), begunCommit(repository, gitProcess?.id ?? null));
    }
    throw error;
  }
}

/** Plans the commit and reserves its checkpoint. With no editor to come, it also adds the trailer. */
function reserve(repository: Repository, [path, source]: string[]): Promise<void> {
  return withRecorder(repository, async (recorder) => {
    const { store, paths, settings } = recorder;
    await catchUp(recorder);
    const abandoned = resolveReservations(recorder);

    const gitProcess = callingGit();
    const caller = currentCaller();
    const gitArgs = gitProcess?.args ?? [];
    const replays = isReplay(repository, gitArgs);
    const resets = replays ? null : followRewrites(recorder, repository);
    if (resets && repository.worktree) noteFollowed(paths, repository, resets.length === 0);
    let staged: DiffEntry[] | undefined;
    const diff = () => staged ??= stagedDiff(repository);
    const plan = replays ? unlinkedPlan("replayed") : planCommit(recorder, {
      worktree: repository,
      runners: runnersOf(recorder, caller),
      byVisitor: isVisitor(recorder, caller),
      diff,
      isMade: false,
      borrowed: borrowing(repository),
      resets: resets ?? [],
    });
    if (!replays && isAmend(gitArgs)) plan.carried.push(...linksOf(store, ...readCommits(repository, ["HEAD"])));

    const usesEditor = process.env.GIT_EDITOR !== ":";
    const message = new MessageFile(repository, path!, usesEditor || source !== "message" && source !== "commit");
    // The message of a commit that another hook rejected is often used again, trailer and all.
    const reused = abandoned.find(({ checkpoint }) => checkpoint && checkpointsIn(message.text).includes(checkpoint));
    const checkpoint = plan.checkpoint && (reused?.checkpoint ?? plan.checkpoint);
    const named = checkpointsIn(message.text);
    const lost = [...new Set(plan.carried)].filter((id) => !named.includes(id)).sort();
    const trailers = settings instanceof Failure || settings.trailer ? lost.concat(checkpoint ?? []) : [];
    const wantsTrailer = trailers.length > 0;
    const template = wantsTrailer && source === "template" ? message.substance() : null;
    const links = checkpoint !== null || plan.carried.length > 0;
    const start = { ...commitStart(repository), staged: links ? digestOfDiff(diff()) : null };

    store.transaction(() => {
      saveReservation(store, {
        ...plan,
        checkpoint,
        worktree: repository.worktree,
        process: gitProcess?.id ?? null,
        template,
        trailers,
        start,
      });
      updateActivity(recorder);
    });
    if (!wantsTrailer) return;
    if (usesEditor) writeFileSync(paths.awaitingMessage, "");
    else if (source !== "template" && message.substance()) message.addTrailers(trailers);
  });
}

/** Tells the hook scripts of a linked worktree whether its commits may leave in the shell again. */
function noteFollowed({ followed }: StorePaths, { worktree }: Repository, isSettled: boolean): void {
  if (!isSettled) return rmSync(join(followed, worktree), { force: true });
  mkdirSync(followed, { recursive: true });
  writeFileSync(join(followed, worktree), "");
}
