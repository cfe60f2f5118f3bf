import { join } from "node:path";
import { Failure } from "../failure.ts";
import { readText } from "../text-file.ts";
import { currentBranch, type Repository } from "./repository.ts";
import { git, tryGit } from "./run.ts";

export interface Commit {
  oid: string;
  parents: string[];
  author: string;
  /** Milliseconds since the epoch. */
  at: number;
  message: string;
}

/** The commits that `git log` lists for these options and revisions, limited to `paths`. A revision is never read as an option. */
export function listCommits(
  { root }: Repository,
  revisions: string[],
  options: string[] = [],
  paths: string[] = [],
): Commit[] {
  const format = ["-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%P%n%an%n%at%n%B"];
  const { status, stdout, stderr } = tryGit([
    "--literal-pathspecs",
    "log",
    ...format,
    ...options,
    "--end-of-options",
    ...revisions,
    "--",
    ...paths,
  ], {
    cwd: root,
  });
  if (status !== 0) throw new Failure(whyUnreadable(revisions, stderr));
  return stdout.toString().split("\0").slice(0, -1).map((record) => {
    const [oid, parents, author, seconds, ...message] = record.split("\n");
    return {
      oid: oid!,
      parents: parents ? parents.split(" ") : [],
      author: author!,
      at: Number(seconds) * 1000,
      message: message.join("\n"),
    };
  });
}

function whyUnreadable(revisions: string[], stderr: string): string {
  const unknown = stderr.match(/^fatal: bad revision '(.*)'$/m)?.[1];
  if (unknown === "HEAD") return "this branch has no commits yet";
  if (unknown) return `${unknown} names no commit; \`turnbook log\` lists them`;
  return `cannot read ${revisions.join(" ")}: ${stderr.trim().replace(/^fatal: /, "")}`;
}

/** The commit that a revision names. */
export function readCommit(repository: Repository, revision: string): Commit {
  const [commit] = listCommits(repository, [revision], ["-1"]);
  if (!commit) throw new Failure(`${revision} names no commit`);
  return commit;
}

/** These commits, in this order. Those that git no longer has are left out. */
export function readCommits(repository: Repository, oids: string[]): Commit[] {
  return oids.length === 0 ? [] : listCommits(repository, oids, ["--no-walk=unsorted", "--ignore-missing"]);
}

/** The commits that these lead to and `revision` does not. */
export function notInHistory({ root }: Repository, oids: string[], revision: string): Set<string> {
  const input = [...oids, `^${revision}`, ""].join("\n");
  return new Set(git(["rev-list", "--ignore-missing", "--stdin"], { cwd: root, input }).split("\n"));
}

/** What a commit keeps when it is rebased or cherry-picked: its author, their time and its subject. */
export function identityOf({ author, at, message }: Commit): string {
  return `${author}\n${at}\n${message.split("\n", 1)[0]}`;
}

/** HEAD's commit, or null before the first. Git is started only where the branch is not a plain file. */
export function headCommit(worktree: Repository): string | null {
  const branch = currentBranch(worktree);
  const loose = branch && readText(join(worktree.commonDir, "refs/heads", branch))?.match(/^[0-9a-f]{40,64}/)?.[0];
  return loose || tryGit(["rev-parse", "-q", "--verify", "HEAD"], { cwd: worktree.root }).stdout.toString().trim() ||
    null;
}
