/** What a commit changes, before or after it is made. */
import type { Repository } from "./repository.ts";
import { git, tryGit } from "./run.ts";

export interface DiffEntry {
  path: string;
  /** Differs from `path` for a rename. */
  oldPath: string;
  /** Blob ids; null where the file does not exist on that side. */
  oldBlob: string | null;
  newBlob: string | null;
}

const RAW = ["--raw", "-z", "--no-abbrev", "-M", "--no-relative", "--no-color", "--ignore-submodules=all"];

/** What the commit in progress changes. Git gives its hooks a temporary index for `commit -a` and `commit <path>`. */
export function stagedDiff({ root }: Repository): DiffEntry[] {
  return parseRaw(git(["diff", "--cached", ...RAW], { cwd: root, inCommit: true }));
}

/** What a commit changed: against `base`, or else against its parent. */
export function commitDiff({ root }: Repository, commit: string, base?: string): DiffEntry[] {
  return parseRaw(
    git(["diff-tree", "-r", "--root", "--no-commit-id", ...RAW, ...base ? [base] : [], commit], { cwd: root }),
  );
}

/** The paths that any of these commits changed. */
export function filesOfCommits({ root }: Repository, commits: string[]): string[] {
  if (commits.length === 0) return [];
  const args = ["diff-tree", "--stdin", "-r", "--root", "--no-commit-id", "--name-only", "-z"];
  return tryGit(args, { cwd: root, input: `${commits.join("\n")}\n` }).stdout.toString().split("\0").filter(Boolean);
}

function parseRaw(output: string): DiffEntry[] {
  const fields = output.split("\0");
  const entries: DiffEntry[] = [];
  const blob = (id: string) => /^0+$/.test(id) ? null : id;
  for (let i = 0; i + 1 < fields.length;) {
    const [, , oldBlob, newBlob, status] = fields[i++]!.split(" ");
    const oldPath = fields[i++]!;
    const path = /^[RC]/.test(status!) ? fields[i++]! : oldPath;
    entries.push({ path, oldPath, oldBlob: blob(oldBlob!), newBlob: blob(newBlob!) });
  }
  return entries;
}
