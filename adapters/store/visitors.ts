/** Notes that sessions of other repositories changed files here, so that `explain` can say why a commit has no link. */
import { appendFileSync, writeFileSync } from "node:fs";
import { readText, writeAtomically } from "../text-file.ts";
import type { StorePaths } from "./paths.ts";

export function noteVisit(paths: StorePaths, path: string): void {
  appendFileSync(paths.visitors, `${path}\0`, { mode: 0o600 });
  writeFileSync(paths.active, "");
}

/** The files that visitors changed and that no commit has taken since. */
export function visitedFiles(paths: StorePaths): string[] {
  return readText(paths.visitors)?.split("\0").slice(0, -1) ?? [];
}

export function forgetVisits(paths: StorePaths, files: Set<string>): void {
  const left = visitedFiles(paths).filter((path) => !files.has(path));
  writeAtomically(paths.visitors, left.map((path) => `${path}\0`).join(""));
}
