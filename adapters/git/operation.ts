/** What git is doing when it calls a commit hook. Its hook arguments say `message` for most of these. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../text-file.ts";
import type { Repository } from "./repository.ts";

const REPLAYS = /^(rebase|cherry-pick|revert|merge|pull|am)\b/;

/** Changes of other commits, which `merge --squash` or `cherry-pick -n` staged for an ordinary commit. */
export interface Borrowing {
  /** When git had written the files. */
  at: number;
  /** The commits, where git lists them: for a squash. */
  commits: string[];
}

/** Whether the commit in progress replays earlier ones. `gitArgs` are those of the git process that makes it. */
export function isReplay({ gitDir }: Repository, gitArgs: string[]): boolean {
  const has = (name: string) => existsSync(join(gitDir, name));
  if (["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge/current-fixups"].some(has)) return true;
  if (REPLAYS.test(subcommand(gitArgs))) return true;
  // At an `edit` stop the commit is already replayed, and what is added to it is new.
  if (has("rebase-merge/amend")) return false;
  const resolvesConflict = has("rebase-apply/rebasing") || has("rebase-merge/stopped-sha") && has("MERGE_MSG");
  return resolvesConflict || REPLAYS.test(process.env.GIT_REFLOG_ACTION ?? "");
}

export function isRebasing({ gitDir }: Repository): boolean {
  return ["rebase-merge", "rebase-apply"].some((name) => existsSync(join(gitDir, name)));
}

export function isAmend(gitArgs: string[]): boolean {
  return gitArgs.some((arg) => /^--am(e|en|end)?$/.test(arg));
}

/** What a commit in progress that is no replay takes from other commits. */
export function borrowing({ gitDir }: Repository): Borrowing | null {
  const [squash, pick] = ["SQUASH_MSG", "MERGE_MSG"]
    .map((name) => statSync(join(gitDir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (!squash && !pick) return null;
  const listed = readText(join(gitDir, "SQUASH_MSG"))?.matchAll(/^commit ([0-9a-f]{40,64})\b/gm) ?? [];
  return { at: Math.max(squash!, pick!), commits: Array.from(listed, ([, oid]) => oid!) };
}

/** Whether a reflog action is that of a commit with new work. */
export function isNewWork(action: string): boolean {
  return /^commit( \((initial|amend)\))?$/.test(action);
}

function subcommand(args: string[]): string {
  const takesValue = /^(-c|-C|--git-dir|--work-tree|--namespace|--config-env)$/;
  return args.find((arg, index) => !arg.startsWith("-") && !takesValue.test(args[index - 1] ?? "")) ?? "";
}
