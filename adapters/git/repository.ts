import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { unlessMissing } from "../failure.ts";
import { namesIn } from "../folder-listing.ts";

/** One worktree of a repository. Every path is absolute and free of symlinks. */
export interface Repository {
  /** The worktree's top folder. */
  root: string;
  /** This worktree's own git directory. */
  gitDir: string;
  /** The git directory that all worktrees share. */
  commonDir: string;
  /** Names the worktree in the store, and survives a rename of its folder: empty for the main one. */
  worktree: string;
}

/** The worktree that holds `folder`, found without starting git because every hook asks. */
export function findRepository(folder: string): Repository | null {
  for (let root = realPath(folder);; root = dirname(root)) {
    const found = repositoryAt(root);
    if (found || root === dirname(root)) return found;
  }
}

function repositoryAt(root: string): Repository | null {
  const dotGit = join(root, ".git");
  const stat = unlessMissing(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!stat) return null;
  const gitDir = realPath(stat.isFile() ? resolve(root, firstLine(dotGit).replace(/^gitdir: /, "")) : dotGit);
  const linked = stat.isFile() ? unlessMissing(() => firstLine(join(gitDir, "commondir"))) : null;
  if (linked === null) return { root, gitDir, commonDir: gitDir, worktree: "" };
  return { root, gitDir, commonDir: realPath(resolve(gitDir, linked)), worktree: basename(gitDir) };
}

/** The worktree of that name, or null when it was removed. `mainRoot` is where the main one was last seen. */
export function findWorktree(commonDir: string, name: string, mainRoot: string): Repository | null {
  const pointer = name && unlessMissing(() => firstLine(join(commonDir, "worktrees", name, "gitdir")));
  if (pointer === null) return null;
  const root = pointer
    ? dirname(resolve(commonDir, "worktrees", name, pointer))
    : basename(commonDir) === ".git"
    ? dirname(commonDir)
    : mainRoot;
  const found = repositoryAt(realPath(root));
  return found?.commonDir === commonDir ? found : null;
}

/** The names of the main worktree and of every linked one. */
export function worktreeNames({ commonDir }: Repository): string[] {
  return ["", ...namesIn(join(commonDir, "worktrees"))];
}

/** The worktree for which git runs a hook. With `--git-dir` or `GIT_DIR`, it need not be around the working folder. */
export function hookRepository(): Repository | null {
  const around = findRepository(process.cwd());
  const gitDir = process.env.GIT_DIR && realPath(process.env.GIT_DIR);
  if (!gitDir || gitDir === around?.gitDir) return around;
  return basename(dirname(gitDir)) === "worktrees"
    ? findWorktree(dirname(dirname(gitDir)), basename(gitDir), "")
    : findWorktree(gitDir, "", process.cwd());
}

/** A file's worktree and its path from that worktree's root, or null for a file in none or inside a git directory. */
export function locateFile(file: string): { repository: Repository; path: string } | null {
  const real = realPath(file);
  const repository = findRepository(dirname(real));
  if (!repository) return null;
  const path = relative(repository.root, real);
  return path.split(sep).includes(".git") ? null : { repository, path };
}

/** The branch that HEAD names, or null when it is detached. */
export function currentBranch({ gitDir }: Repository): string | null {
  const head = unlessMissing(() => firstLine(join(gitDir, "HEAD")));
  return head?.match(/^ref: refs\/heads\/(?!\.invalid$)(.+)/)?.[1] ?? null;
}

/** Resolves symlinks as far as the path exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return unlessMissing(() => realpathSync.native(absolute)) ?? join(realPath(dirname(absolute)), basename(absolute));
}

function firstLine(path: string): string {
  return readFileSync(path, "utf8").replace(/\r?\n[^]*/, "");
}
