import { findWorktree, type Repository } from "../adapters/git/repository.ts";

/**
 * The main worktree behind a linked one, or null. Its shared budget and prices hold in the linked one too, because a
 * subagent may get a worktree of its own, which lacks a settings file that is not committed.
 */
export function mainWorktree({ worktree, commonDir, root }: Repository): Repository | null {
  const main = worktree === "" ? null : findWorktree(commonDir, "", root);
  return main?.worktree === "" ? main : null;
}
