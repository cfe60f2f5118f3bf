import { readFileSync } from "node:fs";
import { Failure } from "../failure.ts";
import { statOf } from "../worktree-file.ts";
import { tryGit } from "./run.ts";

export interface BlamedLine {
  text: string;
  /** The commit that last changed the line, and the file's path from the root in that commit. Null if uncommitted. */
  origin: { commit: string; path: string } | null;
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** The lines of a file as they are in the worktree, followed through renames. `file` is absolute. */
export function blameFile(root: string, file: string): BlamedLine[] {
  const git = (...args: string[]) =>
    tryGit(["--literal-pathspecs", "-c", "core.quotePath=false", ...args], { cwd: root });
  const { status, stdout, stderr } = git("blame", "--porcelain", "--", file);
  if (status === 0) return parsePorcelain(stdout.toString());
  const stat = statOf(file);
  if (!stat?.isFile()) throw new Failure(`${file} ${stat ? "is not a file" : "does not exist"}`);
  if (git("ls-tree", "HEAD", "--", file).stdout.length > 0) throw new Failure(`git blame failed: ${stderr.trim()}`);
  const lines = readFileSync(file, "utf8").match(/[^\n]*\n|[^\n]+/g) ?? [];
  return lines.map((line) => ({ text: line.replace(/\r?\n$/, ""), origin: null }));
}

function parsePorcelain(output: string): BlamedLine[] {
  const lines: BlamedLine[] = [];
  // Git names a commit's file once, unless the commit has lines from several.
  const paths = new Map<string, string>();
  let commit = "";
  for (const row of output.split("\n")) {
    if (row.startsWith("\t")) {
      const origin = /^0+$/.test(commit) ? null : { commit, path: paths.get(commit)! };
      lines.push({ text: row.slice(1).replace(/\r$/, ""), origin });
    } else if (row.startsWith("filename ")) paths.set(commit, unquoted(row.slice("filename ".length)));
    else commit = row.match(/^([0-9a-f]{40,64}) \d+ \d+/)?.[1] ?? commit;
  }
  return lines;
}

/** Undoes git's quoting of a path, which leaves all but ASCII alone. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(
    /\\([0-7]{3}|.)/g,
    (_, code: string) => code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
}
