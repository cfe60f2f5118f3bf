/** Commits whose first hook could not write to the store. A note in the spool stands in for their reservation. */
import { now } from "../../adapters/clock.ts";
import { headCommit } from "../../adapters/git/commits.ts";
import { type HeadMark, markHead, movesSince } from "../../adapters/git/head-watch.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import type { Recorder } from "../recorder.ts";
import type { SpoolItem } from "../spooled.ts";
import { linkFinishedCommit } from "./finished.ts";
import { type Caller, currentCaller } from "./runner.ts";

/** A commit as `prepare-commit-msg` sees it. Git may still abandon it. */
export interface BegunCommit {
  kind: "begun";
  worktree: string;
  mark: HeadMark;
  /** The git process that makes it. */
  process: string | null;
  caller: Caller;
  at: number;
  /** Without a reflog the commit is found by its date, which git chose before any hook ran. */
  datedAt: number;
}

export function begunCommit(repository: Repository, git: string | null): BegunCommit {
  const { worktree } = repository;
  const at = now();
  const datedAt = Math.min(at, parseInt(process.env.GIT_AUTHOR_DATE?.slice(1) ?? "") * 1000 || at);
  return { kind: "begun", worktree, mark: markHead(repository), process: git, caller: currentCaller(), at, datedAt };
}

/** Links the commit if it was made, since its `post-commit` may have been killed. Call it once its git is gone. */
export async function linkBegunCommit(recorder: Recorder, begun: BegunCommit, spooledAs: string): Promise<void> {
  const { mark, process, caller, at, datedAt } = begun;
  const worktree = recorder.worktree(begun.worktree);
  if (!worktree) return;
  const [move, next] = movesSince(worktree, mark, datedAt);
  // Git writes the reflog first, and may have been killed before it moved HEAD.
  if (!move?.action.startsWith("commit") || move.to !== (next?.from ?? headCommit(worktree))) return;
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
