import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, unlessMissing } from "../failure.ts";
import { realPath, type Repository } from "../git/repository.ts";
import { tryGit } from "../git/run.ts";
import { chosenRemote } from "../sharing/choice.ts";
import { storePaths } from "../store/paths.ts";
import {
  addToHook,
  callsTurnbook,
  isOnlyOurs,
  linkNeighbours,
  readScript,
  removeFromHook,
  takesBlock,
} from "./git-hook-file.ts";
import { relayFolder, removeRelay, switchToRelay, unrelayedHooks, writeRelay } from "./git-hook-relay.ts";
import { GIT_HOOKS, type GitHook, hookBlock } from "./git-hook-script.ts";
import { findHooksFolder, type HooksFolder } from "./git-hooks-folder.ts";
import { changeUndo, noteIfMissing, readUndo, removeIfCreated, undoKey } from "./undo-record.ts";

export interface GitHookOptions {
  /** Variables that agents set for the commands they run. With one set, a commit's hooks start Turnbook. */
  variables?: string[];
  /** Allows editing a hooks folder that the global or system configuration names. */
  sharedHooks?: boolean;
}

export interface GitHookReport {
  /** The folder whose scripts call Turnbook, or would have. */
  folder: string;
  /** Whether anything was written. */
  changed: boolean;
  /** What still keeps commits from being linked, as {@link gitHookProblems} gives it. */
  problems: string[];
}

const REPAIR = "run `turnbook doctor --fix`";

/** Makes git's hooks call Turnbook, beside whatever they already do. Running it again repairs them. */
export function installGitHooks(
  repository: Repository,
  undoFolder: string,
  options: GitHookOptions = {},
): GitHookReport {
  const hooks = findHooksFolder(repository);
  const refusal = obstacle(repository, hooks, options.sharedHooks);
  if (refusal) return { folder: hooks.path, changed: false, problems: gitHookProblems(repository) };

  const needsRelay = hooks.owner === "repository";
  const folder = needsRelay ? relayFolder(repository) : hooks.path;
  const changes: boolean[] = [];
  if (needsRelay) changes.push(writeRelay(repository, hooks.path));
  else noteIfMissing(folder, undoFolder);
  if (hooks.owner === "shared" || hooks.owner === "worktree") {
    const key = undoKey(undoFolder, folder);
    changeUndo(undoFolder, (record) => record.hookFolders = [...new Set([...record.hookFolders, key])]);
  }
  for (const hook of neededHooks(repository, hooks)) {
    const file = bestFile(folder, hook);
    // A copy that another tool moved aside could run us a second time, or be in that tool's way.
    for (const copy of filesOf(folder, hook)) changes.push(copy !== file && removeFromHook(copy, hook));
    changes.push(addToHook(file, hook, hookBlock(hook, options.variables ?? [], isOnlyOurs(file))));
  }
  linkNeighbours(folder);
  if (needsRelay && !hooks.relayed) {
    switchToRelay(repository);
    changes.push(true);
  }
  // Our lines leave the place that git no longer uses, unless other worktrees still do.
  if (hooks.owner !== "worktree") {
    if (folder !== defaultFolder(repository)) changes.push(clearFolder(defaultFolder(repository), undoFolder));
    if (!needsRelay) changes.push(clearFolder(relayFolder(repository), undoFolder), removeRelay(repository));
  }
  return { folder, changed: changes.includes(true), problems: gitHookProblems(repository) };
}

/** Takes Turnbook out of git's hooks and gives back what was there. False when it was in none. */
export function removeGitHooks(repository: Repository, undoFolder: string): boolean {
  const hooks = findHooksFolder(repository);
  const folders = [
    defaultFolder(repository),
    relayFolder(repository),
    ...hooks.owner === "git-directory" ? [hooks.path] : [],
    ...readUndo(undoFolder).hookFolders.map((key) => resolve(realPath(undoFolder), key)),
  ];
  const changes = [...folders.map((folder) => clearFolder(folder, undoFolder)), removeRelay(repository)];
  changeUndo(undoFolder, (record) => record.hookFolders = []);
  return changes.includes(true);
}

/** Why git's hooks would not reach Turnbook, each with the way out. Empty when all is well. */
export function gitHookProblems(repository: Repository): string[] {
  try {
    const hooks = findHooksFolder(repository);
    const folder = hooks.relayed ? relayFolder(repository) : hooks.path;
    const lost = neededHooks(repository, hooks).filter((hook) => !reachesTurnbook(folder, hook));
    const problems = lost.length > 0 ? [obstacle(repository, hooks) ?? describeLoss(folder, lost)] : [];
    return hooks.relayed ? [...problems, ...relayProblems(repository, hooks)] : problems;
  } catch (error) {
    return [`git's hooks cannot be checked: ${messageOf(error)}`];
  }
}

/**
 * Git LFS uploads its files from a pre-push hook, which it installs only where there is none. So ours waits until a
 * remote is chosen, in a folder that serves no other repository.
 */
function neededHooks({ commonDir }: Repository, { owner }: HooksFolder): GitHook[] {
  const needsPush = owner !== "git-directory" || chosenRemote(storePaths(commonDir)) !== null;
  return GIT_HOOKS.filter((hook) => hook !== "pre-push" || needsPush);
}

function relayProblems(repository: Repository, { path, owner }: HooksFolder): string[] {
  if (owner === "git-directory") {
    return [`core.hooksPath was unset but Turnbook still overrides it, which stops hook installers; ${REPAIR}`];
  }
  return unrelayedHooks(repository, path)
    .map((name) => `${join(path, name)} is newer than Turnbook's hooks and is not run yet; ${REPAIR}`);
}

/** Why we must not install, or null. */
function obstacle({ root }: Repository, { path, owner }: HooksFolder, sharedHooks = false): string | null {
  if (unlessMissing(() => statSync(path))?.isDirectory() === false) {
    return `git's hooks are turned off (${path} is not a folder), so commits are not linked; ` +
      `unset core.hooksPath and ${REPAIR}`;
  }
  if (owner === "shared" && !sharedHooks) {
    return `core.hooksPath names ${path} for all your repositories, so commits are not linked; ` +
      "run `turnbook enable --shared-hooks` to add Turnbook's lines there";
  }
  if (owner !== "git-directory" && owner !== "repository" && holdsTrackedFiles(path, root)) {
    return `the hooks in ${path} are tracked, so Turnbook does not edit them and commits are not linked; ` +
      `set core.hooksPath with \`git config --local\` instead and ${REPAIR}`;
  }
  return null;
}

function holdsTrackedFiles(folder: string, root: string): boolean {
  return folder.startsWith(`${root}/`) && tryGit(["ls-files", "--", folder], { cwd: root }).stdout.length > 0;
}

function describeLoss(folder: string, lost: GitHook[]): string {
  const scripts = lost.map((hook) => readScript(join(folder, hook))).join("\n");
  const tool = folder.includes("/.husky") ? "Husky" : /lefthook|pre-commit(?=\.com)/.exec(scripts)?.[0];
  return `Turnbook is missing from ${lost.join(", ")} in ${folder}${tool ? ` (written by ${tool})` : ""}, ` +
    `so commits may not be linked; ${REPAIR}`;
}

function reachesTurnbook(folder: string, hook: GitHook): boolean {
  return callsTurnbook(join(folder, hook)) || chainedFiles(folder, hook).some(callsTurnbook);
}

/** The file that our lines belong in. One that the hook calls is best, because it outlives that hook's reinstall. */
function bestFile(folder: string, hook: GitHook): string {
  const main = join(folder, hook);
  const chained = chainedFiles(folder, hook);
  if (!isPreCommit(main)) return chained.find(callsTurnbook) ?? main;
  // pre-commit runs its legacy hook first, and we must see the message last.
  return hook === "commit-msg" ? main : chained.find(takesBlock) ?? main;
}

/** The files that a hook calls in turn: tools rename the hook that they find to `<hook>.<suffix>`, and run it. */
function chainedFiles(folder: string, hook: GitHook): string[] {
  const main = join(folder, hook);
  // pre-commit does not pass post-rewrite's stdin on.
  if (isPreCommit(main)) return hook === "post-rewrite" ? [] : [`${main}.legacy`];
  const script = readScript(main);
  return filesOf(folder, hook).filter((file) => file !== main && script.includes(hook + file.slice(main.length)));
}

function isPreCommit(file: string): boolean {
  return readScript(file).includes("# File generated by pre-commit");
}

function filesOf(folder: string, hook: GitHook): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? [])
    .filter((name) => name === hook || name.startsWith(`${hook}.`))
    .map((name) => join(folder, name));
}

function clearFolder(folder: string, undoFolder: string): boolean {
  const removed = GIT_HOOKS.flatMap((hook) => filesOf(folder, hook).map((file) => removeFromHook(file, hook)));
  linkNeighbours(folder);
  removeIfCreated(folder, undoFolder);
  return removed.includes(true);
}

function defaultFolder({ commonDir }: Repository): string {
  return realPath(join(commonDir, "hooks"));
}
