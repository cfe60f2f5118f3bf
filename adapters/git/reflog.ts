/** HEAD's reflog, read as a file: it shows commits that ran no hook, at the cost of one `stat`. */
import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "../agents/jsonl-reader.ts";
import type { Repository } from "./repository.ts";

export interface ReflogEntry {
  from: string;
  to: string;
  /** Such as `commit`, `commit (amend)`, `reset` or `rebase (pick)`. */
  action: string;
}

export function reflogLength({ gitDir }: Repository): number {
  return statSync(join(gitDir, "logs/HEAD"), { throwIfNoEntry: false })?.size ?? 0;
}

/** The entries that were added since the reflog had this length. */
export function reflogSince(repository: Repository, length: number): ReflogEntry[] {
  const added = reflogLength(repository) - length;
  if (added <= 0) return [];
  const file = openSync(join(repository.gitDir, "logs/HEAD"), "r");
  try {
    const entries = readBytes(file, length, added).toString().matchAll(
      /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t\n]*\t([^:\n]*)/gm,
    );
    return Array.from(entries, ([, from, to, action]) => ({ from: from!, to: to!, action: action! }));
  } finally {
    closeSync(file);
  }
}
