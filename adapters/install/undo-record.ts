import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import { unlessMissing } from "../failure.ts";
import { realPath } from "../git/repository.ts";
import { readText, writeAtomically } from "../text-file.ts";

/** What installing changed. Paths are relative to the undo folder, so that the record survives a moved repository. */
export type UndoRecord = z.infer<ReturnType<typeof schema>>;

function schema() {
  return z.object({
    /** Each edited file's text without our part (null for no file), and as we left it. */
    files: z.record(z.string(), z.object({ before: z.nullable(z.string()), after: z.string() })),
    /** Files and folders that did not exist. */
    created: z.array(z.string()),
    /** Hooks folders outside the git directory that hold our lines. */
    hookFolders: z.array(z.string()),
  });
}

/** The record kept in `undoFolder`. A lost or damaged one reads as empty: removal works without it. */
export function readUndo(undoFolder: string): UndoRecord {
  try {
    return schema().parse(JSON.parse(readText(join(undoFolder, "undo.json")) ?? ""));
  } catch {
    return { files: {}, created: [], hookFolders: [] };
  }
}

/** Applies `change` to the record and stores it, private to the user because settings files hold secrets. */
export function changeUndo(undoFolder: string, change: (record: UndoRecord) => void): void {
  const record = readUndo(undoFolder);
  change(record);
  const file = join(undoFolder, "undo.json");
  if (Object.values(record).every((part) => Object.keys(part).length === 0)) return rmSync(file, { force: true });
  mkdirSync(undoFolder, { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(record));
}

/** How the record names a path. */
export function undoKey(undoFolder: string, path: string): string {
  return relative(realPath(undoFolder), realPath(path));
}

/** Notes which of `path` and its parents do not exist yet. Call it before writing there. */
export function noteIfMissing(path: string, undoFolder: string): void {
  if (existsSync(path)) return;
  noteIfMissing(dirname(path), undoFolder);
  changeUndo(undoFolder, (record) => record.created.push(undoKey(undoFolder, path)));
}

/** Removes a file or folder and its parents, as far as they are empty and were made by us. */
export function removeIfCreated(path: string, undoFolder: string): void {
  const key = undoKey(undoFolder, path);
  if (!readUndo(undoFolder).created.includes(key)) return;
  const stat = unlessMissing(() => statSync(path));
  if (stat?.isDirectory() ? readdirSync(path).length : stat?.size) return;
  rmSync(realPath(path), { recursive: true, force: true });
  changeUndo(undoFolder, (record) => record.created = record.created.filter((other) => other !== key));
  removeIfCreated(dirname(path), undoFolder);
}
