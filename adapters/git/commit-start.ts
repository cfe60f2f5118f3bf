/** Finds a commit from what its first hook saw, for when its last hook never runs. */
import { digest } from "../../machines/digest.ts";
import { now } from "../clock.ts";
import { headCommit } from "./commits.ts";
import type { DiffEntry } from "./diff.ts";
import { type HeadMark, markHead, movesSince } from "./head-watch.ts";
import type { ReflogEntry } from "./reflog.ts";
import type { Repository } from "./repository.ts";

/** The moment at which git began a commit, which it may still abandon. It is plain JSON. */
export interface CommitStart {
  mark: HeadMark;
  at: number;
  /** Without a reflog the commit is found by its date, which git chose before any hook ran. */
  datedAt: number;
}

/** The start of the commit whose hook this process is. */
export function commitStart(repository: Repository): CommitStart {
  const at = now();
  const datedAt = Math.min(at, parseInt(process.env.GIT_AUTHOR_DATE?.slice(1) ?? "") * 1000 || at);
  return { mark: markHead(repository), at, datedAt };
}

/** HEAD's first move since then, if that was a commit. After an abandoned commit it may be another one. */
export function commitAfter(worktree: Repository, { mark, datedAt }: CommitStart): ReflogEntry | undefined {
  const [move, next] = movesSince(worktree, mark, datedAt);
  // Git writes the reflog first, and may have been killed before it moved HEAD.
  return move?.action.startsWith("commit") && move.to === (next?.from ?? headCommit(worktree)) ? move : undefined;
}

/** A hash of what a diff leaves in each file, the same in any order and whether or not git saw its renames. */
export function digestOfDiff(diff: DiffEntry[]): number {
  const files = diff.flatMap(({ path, oldPath, newBlob }) => [
    `${newBlob} ${path}`,
    ...oldPath === path ? [] : [`${null} ${oldPath}`],
  ]);
  return digest(files.sort().join("\0"));
}
