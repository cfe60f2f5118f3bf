/**
 * A hooks folder of our own, for repositories whose hooks are in the worktree (Husky, a tracked `.githooks`) or outside
 * the repository. Lines added there would dirty tracked files, be wiped by the next `npm install`, and be missing in new
 * worktrees. So git is pointed here by an include that follows the user's `core.hooksPath`, which stays as it is, and
 * each script here passes the call on to the folder that the user's setting names.
 */
import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../failure.ts";
import type { Repository } from "../git/repository.ts";
import { git, tryGit } from "../git/run.ts";
import { readText, writeAtomically } from "../text-file.ts";
import { readScript } from "./git-hook-file.ts";

const NAME = "turnbook-hooks";

/** Always passed on, so that a hook that the user adds later runs at once. */
const USUAL_HOOKS = [
  "applypatch-msg",
  "pre-applypatch",
  "post-applypatch",
  "pre-commit",
  "pre-merge-commit",
  "prepare-commit-msg",
  "commit-msg",
  "post-commit",
  "pre-rebase",
  "post-checkout",
  "post-merge",
  "pre-push",
  "post-rewrite",
  "pre-auto-gc",
  "sendemail-validate",
  "pre-receive",
  "update",
  "post-receive",
  "post-update",
  "p4-changelist",
  "p4-prepare-changelist",
  "p4-post-changelist",
  "p4-pre-submit",
];

/** Passed on only when the user has them: they run many times a command, or change git's behaviour by existing. */
const RARE_HOOKS = ["reference-transaction", "post-index-change", "push-to-checkout", "proc-receive"];

/**
 * Asking git for the folder costs more than the rest of the hook, so the answer is kept until the config changes.
 * The name is written out because other tools rename a hook and then call it.
 */
function relayScript(name: string): string {
  return `#!/bin/sh
# Made by turnbook enable. It runs the same hook in the repository's own hooks folder.
here=\${0%/*}
if ! { [ "$here/folder" -nt "$here/../config" ] && IFS= read -r folder <"$here/folder"; }; then
  folder=$(git config --type=path --get core.hooksPath '!/${NAME}$') || folder=$here/../hooks
  { printf '%s\\n' "$folder" >"$here/folder"; } 2>/dev/null
fi
[ ! -x "$folder/${name}" ] || exec "$folder/${name}" "$@"
`;
}

/** Where the relay's scripts are. */
export function relayFolder({ commonDir }: Repository): string {
  return join(commonDir, NAME);
}

/** The hooks in `userFolder` that the relay does not pass on. */
export function unrelayedHooks(repository: Repository, userFolder: string): string[] {
  return [...USUAL_HOOKS, ...RARE_HOOKS].filter((name) =>
    existsSync(join(userFolder, name)) && !existsSync(join(relayFolder(repository), name))
  );
}

/** Writes the relay's missing scripts. True when there were any. */
export function writeRelay(repository: Repository, userFolder: string): boolean {
  const folder = relayFolder(repository);
  rmSync(join(folder, "folder"), { force: true });
  const missing = [...USUAL_HOOKS, ...unrelayedHooks(repository, userFolder)]
    .filter((name) => !existsSync(join(folder, name)));
  for (const name of missing) writeAtomically(join(folder, name), relayScript(name), 0o755);
  return missing.length > 0;
}

/**
 * Points git at the relay. The path must be absolute to serve every worktree, so it applies only while the repository
 * is in this place: moved, copied or mounted elsewhere, git falls back to the user's setting and their hooks still run.
 */
export function switchToRelay(repository: Repository): void {
  const cwd = repository.root;
  const folder = relayFolder(repository);
  dropIncludes(repository);
  git(["config", "--file", join(folder, "config"), "core.hooksPath", folder], { cwd });
  const place = repository.commonDir.replace(/[\\*?[]/g, "\\$&");
  for (const pattern of [place, `${place}/worktrees/`]) {
    git(["config", "--local", "--add", `includeIf.gitdir:${pattern}.path`, `${NAME}/config`], { cwd });
  }
}

/** Removes the relay and its includes. Hooks that another tool wrote into its folder stay. False when there was none. */
export function removeRelay(repository: Repository): boolean {
  const hadIncludes = dropIncludes(repository);
  const folder = relayFolder(repository);
  const names = unlessMissing(() => readdirSync(folder));
  if (!names) return hadIncludes;
  const ours = names.filter((name) =>
    ["config", "folder"].includes(name) || readScript(join(folder, name)) === relayScript(name)
  );
  for (const name of ours) rmSync(join(folder, name));
  if (ours.length === names.length) rmdirSync(folder);
  return hadIncludes || ours.length > 0;
}

function dropIncludes({ root: cwd, commonDir }: Repository): boolean {
  if (!readText(join(commonDir, "config"))?.includes(`${NAME}/config`)) return false;
  const ours = `^${NAME}/config$`;
  const found = tryGit(["config", "--local", "--null", "--name-only", "--get-regexp", "^includeif\\.", ours], { cwd });
  const keys = new Set(found.stdout.toString().split("\0").filter(Boolean));
  for (const key of keys) git(["config", "--local", "--unset-all", key, ours], { cwd });
  return keys.size > 0;
}
