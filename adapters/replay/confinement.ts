import { lstatSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { codeOf, Failure, unlessMissing } from "../failure.ts";
import { realPath } from "../git/repository.ts";
import { isMapping } from "./placeholders.ts";

/** Keys that agents give a path under. Ids count, because agents build file names from them. */
const PATH_KEY = /(path|dir|director(y|ie)|cwd|file|root|folder|uri|worktree|home|id)s?$/i;

/** The absolute form of `path`, read from `from`. Throws if it leads out of `root`, by `..` or by a symlink. */
export function confined(root: string, from: string, path: string): string {
  const absolute = resolve(from, path);
  const real = realPath(absolute);
  const dangling = unlessMissing(() => lstatSync(real))?.isSymbolicLink();
  if (dangling || (real !== root && !real.startsWith(root + sep))) {
    throw new Failure(`${path} is outside the scratch folder; start it with {repo}, {home} or {scratch}`);
  }
  return absolute;
}

/**
 * Like {@link confined}, for a path that a step changes. Git directories and `.turnbook` hold hooks and settings that
 * start programs, and a file named HEAD would turn any folder into a git directory.
 */
export function writable(root: string, from: string, path: string): string {
  const absolute = confined(root, from, path);
  const parts = relative(root, realPath(absolute)).split(sep);
  if (parts[0] === "") throw new Failure("a step cannot change the scratch folder itself");
  const guarded = parts.find((part) => /\.git$|^\.turnbook$|^HEAD$/i.test(part));
  if (guarded) throw new Failure(`a step cannot change ${path}: what is in ${guarded} can make git run programs`);
  return absolute;
}

/** Throws if a payload, transcript line or variable gives a path outside `root`, also inside JSON held as text. */
export function confineValues(root: string, value: unknown, key = ""): void {
  if (Array.isArray(value)) value.forEach((item) => confineValues(root, item, key));
  else if (isMapping(value)) Object.entries(value).forEach(([name, item]) => confineValues(root, item, name));
  else if (typeof value === "string") {
    const decoded = /^\s*["{\[]/.test(value) ? parsedJson(value) : undefined;
    if (decoded !== undefined) confineValues(root, decoded, key);
    else if (PATH_KEY.test(key) && !value.includes("\n")) confineWord(root, root, value);
  }
}

/** Like {@link confined}, for text that may or may not be meant as a path or a file URL. */
export function confineWord(root: string, from: string, word: string): void {
  try {
    confined(root, from, word.replace(/^file:\/\//, ""));
  } catch (error) {
    // No file can have such a name, so it leads nowhere.
    if (codeOf(error) !== "ENAMETOOLONG") throw error;
  }
}

/** The value of a JSON text, or undefined when it is none. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
