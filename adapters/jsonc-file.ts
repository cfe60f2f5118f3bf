import { parseJsonc, requireKind, withoutValue, withValue } from "./jsonc-text.ts";
import { readUserFile, writeUserFile } from "./user-file.ts";

/** A JSON or JSONC file's value: undefined when it is missing or blank, a Failure with its position when broken. */
export function readJsonc(file: string): unknown {
  const text = readUserFile(file);
  return text === null ? undefined : parseJsonc(text, file);
}

/** Sets one key, or deletes it for `undefined`, and leaves the rest of the file as it was written. */
export function setJsonc(file: string, path: string[], value: unknown): void {
  const text = readUserFile(file) ?? "";
  parseJsonc(text, file);
  requireKind(text, path.slice(0, -1), "object", file);
  const edited = value === undefined ? withoutValue(text, path) : withValue(text, path, value);
  if (edited !== text) writeUserFile(file, edited);
}
