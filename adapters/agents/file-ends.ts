/** Reads one end of a transcript, at a cost that does not depend on its length. */
import { closeSync, fstatSync, openSync } from "node:fs";
import { unlessMissing } from "../failure.ts";
import { MAX_LINE_BYTES, readBytes } from "../file-lines.ts";
import { parseJson } from "../json-text.ts";

/** A JSONL file's first line, parsed. Undefined while it is missing or half written. */
export function firstRow(path: string): unknown {
  return searchFrom("start", path, (lines) => {
    const first = lines.findIndex(Boolean);
    const isWhole = first < lines.length - 1;
    const row = parseJson(lines[first] ?? "");
    // A whole line that is not JSON ends the search too.
    return first >= 0 && (isWhole || row !== undefined) ? { row } : undefined;
  })?.row;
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
    for (let window = 16 << 10; window <= MAX_LINE_BYTES; window *= 8) {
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
