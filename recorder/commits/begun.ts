/** Commits whose first hook could not write to the store. A note in the spool stands in for their reservation. */
import { commitAfter, type CommitStart, commitStart } from "../../adapters/git/commit-start.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import type { Recorder } from "../recorder.ts";
import type { SpoolItem } from "../spooled.ts";
import { linkFinishedCommit } from "./finished.ts";
import { type Caller, currentCaller } from "./runner.ts";

/** A commit as `prepare-commit-msg` sees it. Git may still abandon it. */
export interface BegunCommit extends CommitStart {
  kind: "begun";
  worktree: string;
  /** The git process that makes it. */
  process: string | null;
  caller: Caller;
}

export function begunCommit(repository: Repository, git: string | null): BegunCommit {
  const { worktree } = repository;
  return { kind: "begun", worktree, process: git, caller: currentCaller(), ...commitStart(repository) };
}

/** Links the commit if it was made, since its `post-commit` may have been killed. Call it once its git is gone. */
export async function linkBegunCommit(recorder: Recorder, begun: BegunCommit, spooledAs: string): Promise<void> {
  const { mark, process, caller, at } = begun;
  const worktree = recorder.worktree(begun.worktree);
  const move = worktree && commitAfter(worktree, begun);
  if (!move) return;
  const wasBegunAgain = readSpool<SpoolItem>(recorder.paths).some(({ name, item }) =>
    name > spooledAs && item?.kind === "begun" && item.worktree === begun.worktree && item.mark === mark
  );
  if (wasBegunAgain) return;
  await linkFinishedCommit(recorder, {
    kind: "commit",
    worktree: begun.worktree,
    commit: move.to,
    process,
    isReplay: false,
    caller,
    madeAt: at,
  });
}
