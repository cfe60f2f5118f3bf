import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";
import { git } from "./run.ts";

/** More paths than this are cheaper to check by listing everything. */
const MAX_PATHSPECS = 200;

/** The files that differ from HEAD or are untracked, optionally only among these. Ignored folders are never entered. */
export function dirtyFiles({ root }: Repository, among?: string[]): string[] {
  const args = [
    "--literal-pathspecs",
    "status",
    "--porcelain",
    "-z",
    "-uall",
    "--no-renames",
    "--ignore-submodules=all",
  ];
  const pathspecs = among && among.length <= MAX_PATHSPECS ? ["--", ...among] : [];
  const paths = git([...args, ...pathspecs], { cwd: root }).split("\0").slice(0, -1).map((entry) => entry.slice(3));
  // A nested repository or worktree is listed as a folder.
  return [...new Set(paths)].filter((path) => !path.endsWith("/"));
}

/** Whether anything was stashed, or taken off the stash, since this wall-clock time. */
export function stashedSince({ commonDir, gitDir }: Repository, at: number): boolean {
  const autostashes = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];
  if (autostashes.some((name) => existsSync(join(gitDir, name)))) return true;
  const log = statSync(join(commonDir, "logs/refs/stash"), { throwIfNoEntry: false });
  // File times can lag the clock by a tick.
  return !!log && log.mtimeMs >= at - 20;
}
