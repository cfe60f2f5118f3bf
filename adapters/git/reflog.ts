/** HEAD's reflog, read as a file: it shows commits that ran no hook, at the cost of one `stat`. */
import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "../file-lines.ts";
import { readText } from "../text-file.ts";
import type { Repository } from "./repository.ts";

export interface ReflogEntry {
  from: string;
  to: string;
  /** Such as `commit`, `commit (amend)`, `reset` or `rebase (pick)`. */
  action: string;
  /** What follows the action, such as the commit's subject. */
  detail?: string;
}

/** A place in the reflog. `git gc` removes old entries, so it also says which entry ends there. */
export interface ReflogPosition {
  length: number;
  /** That entry's commits, author and time. */
  last: string;
}

/** An entry is rarely longer. */
const ENTRY_BYTES = 1024;

const NEWLINE = 10;

export function reflogLength({ gitDir }: Repository): number {
  return statSync(join(gitDir, "logs/HEAD"), { throwIfNoEntry: false })?.size ?? 0;
}

/** The entries that were added since the reflog had this length. */
export function reflogSince(repository: Repository, length: number): ReflogEntry[] {
  return parseEntries(readFrom(repository, length).toString());
}

/** The entries after a position, and the new one. Where the position is unknown or lost, they are the last `window`. */
export function reflogAfter(
  repository: Repository,
  position: ReflogPosition | undefined,
  window: number,
): { entries: ReflogEntry[]; position: ReflogPosition } {
  const start = Math.max(
    0,
    position ? position.length - 8 * ENTRY_BYTES : reflogLength(repository) - window * ENTRY_BYTES,
  );
  const read = readFrom(repository, start);
  // Git may be in the middle of appending.
  const bytes = read.subarray(0, read.lastIndexOf(NEWLINE) + 1);
  const lastEntry = (end: number) => bytes.toString("utf8", 0, end).split("\n").at(-2)?.split("\t")[0] ?? "";
  const reached = { length: start + bytes.length, last: lastEntry(bytes.length) };
  if (!position) return { entries: parseEntries(bytes.toString()).slice(-window), position: reached };
  const end = position.length - start;
  if (bytes[end - 1] === NEWLINE && lastEntry(end) === position.last) {
    return { entries: parseEntries(bytes.toString("utf8", end)), position: reached };
  }
  return reflogAfter(repository, undefined, window);
}

/** Where a branch was before the rebase that left it at `tip`. */
export function tipBeforeRebase({ commonDir }: Repository, ref: string, tip: string): string | undefined {
  return parseEntries(readText(join(commonDir, "logs", ref)) ?? "")
    .findLast(({ to, action }) => to === tip && action.endsWith("(finish)"))?.from;
}

function readFrom(repository: Repository, start: number): Buffer {
  const length = reflogLength(repository) - start;
  if (length <= 0) return Buffer.alloc(0);
  const file = openSync(join(repository.gitDir, "logs/HEAD"), "r");
  try {
    return readBytes(file, start, length);
  } finally {
    closeSync(file);
  }
}

function parseEntries(text: string): ReflogEntry[] {
  // The action of a pull holds its arguments, and so perhaps a URL with a colon.
  const entries = text.matchAll(/^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t\n]*\t([^\n]*?)(?:: ([^\n]*))?$/gm);
  return Array.from(
    entries,
    ([, from, to, action, detail]) => ({ from: from!, to: to!, action: action!, detail }),
  );
}
