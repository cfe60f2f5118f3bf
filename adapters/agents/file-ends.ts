/** Reads one end of a transcript, at a cost that does not depend on its length. */
import { closeSync, fstatSync, openSync } from "node:fs";
import { unlessMissing } from "../failure.ts";
import { glimpse, MAX_LINE_BYTES } from "../file-lines.ts";
import { parseJson } from "../json-text.ts";

const FIRST_WINDOW_BYTES = 16 << 10;
const NEWLINE = 10;

/** A JSONL file's first line, parsed. Undefined while it is missing or half written. `decode` may leave parts out. */
export function firstRow(path: string, decode = (line: Buffer): string => line.toString()): unknown {
  return withFile(path, (file, size) => {
    for (let window = FIRST_WINDOW_BYTES; window <= MAX_LINE_BYTES; window *= 4) {
      const bytes = glimpse(file, { position: 0, length: Math.min(window, size) });
      const end = bytes.indexOf(NEWLINE, Math.max(0, bytes.indexOf("{")));
      if (end >= 0 || window >= size) return parseJson(decode(end < 0 ? bytes : bytes.subarray(0, end)).trim());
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
  const text = glimpse(file, { position: side === "start" ? 0 : size - length, length }).toString();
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
