import { closeSync, openSync } from "node:fs";
import { unlessMissing } from "../failure.ts";
import { readBytes } from "../file-lines.ts";
import { parseJson } from "./jsonl-reader.ts";

/** How much is read in search of the line's end, which may come after a whole system prompt. */
const LENGTHS = [64 << 10, 16 << 20];

/** The first line of a JSONL file, parsed. Undefined while there is none. */
export function firstRow(path: string): unknown {
  const file = unlessMissing(() => openSync(path, "r"));
  if (file === null) return undefined;
  try {
    for (const length of LENGTHS) {
      const bytes = readBytes(file, 0, length);
      const end = bytes.indexOf("\n");
      if (end >= 0) return parseJson(bytes.toString("utf8", 0, end).trim());
    }
  } finally {
    closeSync(file);
  }
}
