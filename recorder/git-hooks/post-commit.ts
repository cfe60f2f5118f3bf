import { existsSync, rmSync } from "node:fs";
import { now } from "../../adapters/clock.ts";
import { messageOf } from "../../adapters/failure.ts";
import { headCommit } from "../../adapters/git/commits.ts";
import { isReplay } from "../../adapters/git/operation.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { callingGit } from "../../adapters/processes.ts";
import { reservations } from "../../adapters/store/commits.ts";
import { logFault } from "../../adapters/store/faults.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import { isStoreFault } from "../../adapters/store/store.ts";
import { type FinishedCommit, linkFinishedCommit } from "../commits/finished.ts";
import { currentCaller } from "../commits/runner.ts";
import { withRecorder } from "./with-recorder.ts";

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
      if (readSpool(paths).length > 0) await (await import("../spooled.ts")).drainSpool(recorder);
      await linkFinishedCommit(recorder, finished);
      if (existsSync(paths.awaitingMessage) && reservations(store).length === 0) {
        rmSync(paths.awaitingMessage, { force: true });
      }
      await (await import("../checkpoints/write.ts")).writeStaleCheckpoints(recorder);
    });
  } catch (error) {
    const paths = storePaths(repository.commonDir);
    if (
      !isStoreFault(error) || !(await import("../agent-hook.ts")).spoolForLater(paths, { ...finished, madeAt: now() })
    ) throw error;
    logFault(paths, "git post-commit", `${messageOf(error)} (the commit is kept, and linked later)`);
  }
}
