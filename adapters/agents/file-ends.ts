/** Reads one end of a transcript, at a cost that does not depend on its length. */
import { closeSync, fstatSync, openSync } from "node:fs";
import { unlessMissing } from "../failure.ts";
import { MAX_LINE_BYTES, readBytes } from "../file-lines.ts";
import { parseJson } from "../json-text.ts";

/** A JSONL file's first line, parsed. Undefined while it is missing or half written. */
export function firstRow(path: string): unknown {
  return withFile(path, (file, size) => {
    for (let window = 16 << 10; window <= MAX_LINE_BYTES; window *= 8) {
      const lines = readBytes(file, 0, Math.min(window, size)).toString().trimStart().split("\n", 2);
      if (lines.length > 1 || window >= size) return parseJson(lines[0]!.trim());
    }
  });
}

/** The lines in a file's last bytes, of which the first may be cut. None where there is no such file. */
export function lastLines(path: string, bytes: number): string[] {
  return withFile(path, (file, size) => tailOf(file, size, bytes)) ?? [];
}

/** What `find` gives for a file's last lines. It is shown ever more of them until it gives something. */
export function searchTail<T>(path: string, find: (lines: string[]) => T | undefined): T | undefined {
  return withFile(path, (file, size) => {
    for (let window = 16 << 10; window <= MAX_LINE_BYTES; window *= 8) {
      const found = find(tailOf(file, size, window));
      if (found !== undefined || window >= size) return found;
    }
  });
}

function tailOf(file: number, size: number, bytes: number): string[] {
  const text = readBytes(file, Math.max(0, size - bytes), Math.min(bytes, size)).toString();
  return text.split("\n").map((line) => line.trim());
}

function withFile<T>(path: string, read: (file: number, size: number) => T): T | undefined {
  const file = unlessMissing(() => openSync(path, "r"));
  if (file === null) return undefined;
  try {
    return read(file, fstatSync(file).size);
  } finally {
    closeSync(file);
  }
}
