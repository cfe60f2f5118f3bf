import { join } from "node:path";
import type { Repository } from "../git/repository.ts";
import { readUserFile, writeUserFile } from "../user-file.ts";
import { noteIfMissing, removeIfCreated } from "./undo-record.ts";

/** Has git ignore a personal file, given from the worktree's root, in this clone only. False when it already did. */
export function addExclude(repository: Repository, path: string, undoFolder: string): boolean {
  const { file, text, pattern, lines } = exclusion(repository, path);
  if (text.split(/\r?\n/).includes(pattern)) return false;
  noteIfMissing(file, undoFolder);
  // A file that ends without a line break still does, so that taking our lines out restores it exactly.
  writeUserFile(file, /(^|\n)$/.test(text) ? `${text}${lines}\n` : `${text}\n${lines}`);
  return true;
}

/** Takes back {@link addExclude}. A line that the user wrote stays. False when there was none of ours. */
export function removeExclude(repository: Repository, path: string, undoFolder: string): boolean {
  const { file, text, lines } = exclusion(repository, path);
  const rest = text.endsWith(`\n${lines}`) ? text.slice(0, -lines.length - 1) : text.replace(`${lines}\n`, "");
  if (rest === text) return false;
  writeUserFile(file, rest);
  removeIfCreated(file, undoFolder);
  return true;
}

function exclusion({ commonDir }: Repository, path: string) {
  const file = join(commonDir, "info", "exclude");
  const pattern = `/${path.replace(/[\\*?[ ]/g, "\\$&")}`;
  return { file, text: readUserFile(file) ?? "", pattern, lines: `# Added by turnbook enable\n${pattern}` };
}
