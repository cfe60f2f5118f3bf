/** Reads one end of a transcript, at a cost that does not depend on its length. */
import { closeSync, fstatSync, openSync } from "node:fs";
import { unlessMissing } from "../failure.ts";
import { MAX_LINE_BYTES, readBytes } from "../file-lines.ts";
import { parseJson } from "../json-text.ts";

const FIRST_WINDOW_BYTES = 16 << 10;
const NEWLINE = 10;

/** A JSONL file's first line, parsed. Undefined while it is missing or half written. */
export function firstRow(path: string): unknown {
  return withFile(path, (file, size) => {
    for (let window = FIRST_WINDOW_BYTES; window <= MAX_LINE_BYTES; window *= 4) {
      const bytes = readBytes(file, 0, Math.min(window, size));
      const end = bytes.indexOf(NEWLINE, Math.max(0, bytes.indexOf("{")));
      if (end >= 0 || window >= size) return parseJson(bytes.toString("utf8", 0, end < 0 ? undefined : end).trim());
    }
  });
}

/** The lines in a file's last bytes, of which the first may be cut. None where there is no such file. */
export function lastLines(path: string, bytes: number): string[] {
  return withFile(path, (file, size) => linesAt("end", file, size, bytes)) ?? [];
}

/** What `find` gives for the lines at one end of a file, of which one may be cut. It gets more until it gives something. */
export function searchFrom<T>(
  side: "start" | "end",
  path: string,
  find: (lines: string[]) => T | undefined,
): T | undefined {
  return withFile(path, (file, size) => {
    for (let window = FIRST_WINDOW_BYTES; window <= MAX_LINE_BYTES; window *= 8) {
      const found = find(linesAt(side, file, size, window));
      if (found !== undefined || window >= size) return found;
    }
  });
}

function linesAt(side: "start" | "end", file: number, size: number, bytes: number): string[] {
  const length = Math.min(bytes, size);
  const text = readBytes(file, side === "start" ? 0 : size - length, length).toString();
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
