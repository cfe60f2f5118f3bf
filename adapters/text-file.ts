import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { ifPresent } from "./failure.ts";

/** A UTF-8 file's text without its BOM, or null when there is no such file. */
export function readText(path: string): string | null {
  return ifPresent(path, () => new TextDecoder().decode(readFileSync(path)));
}

/** Replaces a file, whose content may come in pieces, in one step, so that a reader or a crash never meets half of it. */
export function writeAtomically(path: string, content: string | Uint8Array | Uint8Array[], mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  const [first = "", ...rest] = Array.isArray(content) ? content : [content];
  writeFileSync(draft, first, { mode });
  for (const piece of rest) appendFileSync(draft, piece);
  renameSync(draft, path);
}
