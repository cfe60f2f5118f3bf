/** What git is doing when it calls a commit hook. Its hook arguments say `message` for most of these. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";

const REPLAYS = /^(rebase|cherry-pick|revert|merge|pull|am)\b/;

/** Whether the commit in progress replays earlier ones. `gitArgs` are those of the git process that makes it. */
export function isReplay({ gitDir }: Repository, gitArgs: string[]): boolean {
  if (["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].some((name) => existsSync(join(gitDir, name)))) return true;
  return REPLAYS.test(subcommand(gitArgs)) || REPLAYS.test(process.env.GIT_REFLOG_ACTION ?? "");
}

/** Whether a reflog action is that of a commit with new work. */
export function isNewWork(action: string): boolean {
  return /^commit( \((initial|amend)\))?$/.test(action);
}

function subcommand(args: string[]): string {
  const takesValue = /^(-c|-C|--git-dir|--work-tree|--namespace|--config-env)$/;
  return args.find((arg, index) => !arg.startsWith("-") && !takesValue.test(args[index - 1] ?? "")) ?? "";
}
