/** Git's commit hooks. An id is only reserved before the commit, because git may still abort it. */
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, messageOf } from "../../adapters/failure.ts";
import { headCommit, readCommits } from "../../adapters/git/commits.ts";
import { stagedDiff } from "../../adapters/git/diff.ts";
import { checkpointsIn, MessageFile } from "../../adapters/git/message.ts";
import { borrowing, isAmend, isReplay } from "../../adapters/git/operation.ts";
import { reflogLength } from "../../adapters/git/reflog.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { callingGit } from "../../adapters/processes.ts";
import { staleCheckpoints } from "../../adapters/store/checkpoints.ts";
import { reservations, saveReservation } from "../../adapters/store/commits.ts";
import { logFault } from "../../adapters/store/faults.ts";
import { type StorePaths, storePaths } from "../../adapters/store/paths.ts";
import { isStoreFault } from "../../adapters/store/store.ts";
import { updateActivity } from "../activity.ts";
import { spoolForLater } from "../agent-hook.ts";
import { catchUp } from "../catch-up.ts";
import { Recorder } from "../recorder.ts";
import { drainSpool } from "../spooled.ts";
import { type FinishedCommit, linkFinishedCommit, resolveReservations } from "./finished.ts";
import { linksOf, passOn } from "./links.ts";
import { followRewrites } from "./rewrites.ts";
import { currentCaller, isVisitor, runnersOf } from "./runner.ts";

/** How long a commit waits for the store before it goes on without a trailer. */
const PATIENCE_MS = 2000;

/** Plans the commit and reserves its checkpoint. With no editor to come, it also adds the trailer. */
export function prepareCommitMessage(repository: Repository, [path, source]: string[]): Promise<void> {
  return withRecorder(repository, async (recorder) => {
    const { store, paths, settings } = recorder;
    const { planCommit, unlinkedPlan } = await import("./plan.ts");
    await catchUp(recorder);
    const abandoned = resolveReservations(recorder);

    const gitProcess = callingGit();
    const caller = currentCaller();
    const gitArgs = gitProcess?.args ?? [];
    const replays = isReplay(repository, gitArgs);
    const resets = replays ? null : followRewrites(recorder, repository);
    if (resets && repository.worktree) noteFollowed(paths, repository, resets.length === 0);
    const plan = replays ? unlinkedPlan("replayed") : planCommit(recorder, {
      worktree: repository,
      runners: runnersOf(recorder, caller),
      byVisitor: isVisitor(recorder, caller),
      diff: () => stagedDiff(repository),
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

    store.transaction(() => {
      saveReservation(store, {
        ...plan,
        checkpoint,
        worktree: repository.worktree,
        process: gitProcess?.id ?? null,
        template,
        trailers,
      });
      updateActivity(recorder);
    });
    if (!wantsTrailer) return;
    if (usesEditor) writeFileSync(paths.awaitingMessage, "");
    else if (source !== "template" && message.substance()) message.addTrailers(trailers);
  });
}

/** Adds the trailer to a message from the editor, unless git is about to refuse it as empty or as the untouched template. */
export function commitMessage(repository: Repository, [path]: string[]): Promise<void> {
  return withRecorder(repository, ({ store }) => {
    const gitProcess = callingGit()?.id ?? null;
    const reserved = reservations(store).find(({ worktree, process }) =>
      worktree === repository.worktree && process === gitProcess
    );
    if (!reserved?.trailers.length || process.env.GIT_EDITOR === ":") return;
    const message = new MessageFile(repository, path!, true);
    const substance = message.substance();
    if (substance && substance !== reserved.template) message.addTrailers(reserved.trailers);
  });
}

/** Claims the commit's calls and writes its checkpoint. */
export async function postCommit(repository: Repository): Promise<void> {
  const gitProcess = callingGit();
  const finished: FinishedCommit = {
    kind: "commit",
    worktree: repository.worktree,
    commit: headCommit(repository)!,
    process: gitProcess?.id ?? null,
    isReplay: isReplay(repository, gitProcess?.args ?? []),
    caller: currentCaller(),
  };
  try {
    await withRecorder(repository, async (recorder) => {
      const { store, paths } = recorder;
      await linkFinishedCommit(recorder, finished);
      if (existsSync(paths.awaitingMessage) && reservations(store).length === 0) {
        rmSync(paths.awaitingMessage, { force: true });
      }
      await (await import("../checkpoints/write.ts")).writeStaleCheckpoints(recorder);
    });
  } catch (error) {
    const paths = storePaths(repository.commonDir);
    if (!isStoreFault(error) || !spoolForLater(paths, finished)) throw error;
    logFault(paths, "git post-commit", `${messageOf(error)} (the commit is kept, and linked later)`);
  }
}

/** Passes links on after an amend or a rebase. `input` is git's list of old and new commits. */
export function postRewrite(repository: Repository, [command]: string[], input: string): Promise<void> {
  const pairs = new Map(Array.from(input.matchAll(/^(\w+) (\w+)/gm), ([, old, next]) => [old!, next!]));
  return withRecorder(repository, async (recorder) => {
    const { store } = recorder;
    await drainSpool(recorder);
    followRewrites(recorder, repository, command === "rebase" ? pairs : null);
    // An amend is in the reflog only where git keeps one.
    if (command === "amend" && reflogLength(repository) === 0) {
      for (const [old, next] of pairs) passOn(store, linksOf(store, ...readCommits(repository, [old])), next);
    }
    if (staleCheckpoints(store).length > 0) {
      await (await import("../checkpoints/write.ts")).writeStaleCheckpoints(recorder);
    }
  });
}

/** Tells the hook scripts of a linked worktree whether its commits may leave in the shell again. */
function noteFollowed({ followed }: StorePaths, { worktree }: Repository, isSettled: boolean): void {
  if (!isSettled) return rmSync(join(followed, worktree), { force: true });
  mkdirSync(followed, { recursive: true });
  writeFileSync(join(followed, worktree), "");
}

async function withRecorder(repository: Repository, work: (recorder: Recorder) => void | Promise<void>): Promise<void> {
  const recorder = new Recorder(repository, PATIENCE_MS);
  try {
    await work(recorder);
  } finally {
    recorder.store.close();
  }
}
