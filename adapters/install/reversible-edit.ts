import { lstatSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { linkTarget, readUserFile, writeUserFile } from "../user-file.ts";
import { changeUndo, noteIfMissing, readUndo, removeIfCreated, undoKey } from "./undo-record.ts";

/** A change to a file that is not ours alone. */
export interface Edit {
  file: string;
  /** The text with our part. It throws for a file that must be left alone. */
  add(text: string | null): string;
  /** The text without our part, or null when no file should remain. `before` is the text that we first found. */
  strip(text: string, before: string | null): string | null;
}

/** Makes the edit, and keeps what {@link revertEdit} needs. False when the file already had it. */
export function applyEdit(edit: Edit, undoFolder: string): boolean {
  const text = readUserFile(edit.file);
  const after = edit.add(text);
  if (after === text) return false;
  const target = linkTarget(edit.file);
  const before = text === null ? null : withoutOurPart(edit, text, undoFolder);
  noteIfMissing(dirname(target), undoFolder);
  changeUndo(undoFolder, ({ files }) => files[undoKey(undoFolder, target)] = { before, after });
  writeUserFile(target, after);
  return true;
}

/** Takes the edit back: byte for byte when the file is as we left it. False when there was nothing to remove. */
export function revertEdit(edit: Edit, undoFolder: string): boolean {
  const text = readUserFile(edit.file);
  const target = linkTarget(edit.file);
  const restored = text === null ? null : withoutOurPart(edit, text, undoFolder);
  if (restored === null) rmSync(target, { force: true });
  else if (restored !== text) writeUserFile(target, restored);
  changeUndo(undoFolder, ({ files }) => delete files[undoKey(undoFolder, target)]);
  removeIfCreated(dirname(target), undoFolder);
  return restored !== text;
}

function withoutOurPart({ file, strip }: Edit, text: string, undoFolder: string): string | null {
  const known = readUndo(undoFolder).files[undoKey(undoFolder, file)];
  if (known) return known.after === text ? known.before : strip(text, known.before);
  // With no record, a file that a symlink leads to is not known to be ours to delete.
  return strip(text, lstatSync(file).isSymbolicLink() ? "" : null);
}
