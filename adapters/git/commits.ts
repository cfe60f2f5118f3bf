import { Failure } from "../failure.ts";
import type { Repository } from "./repository.ts";
import { tryGit } from "./run.ts";

export interface Commit {
  oid: string;
  parents: string[];
  author: string;
  /** Milliseconds since the epoch. */
  at: number;
  message: string;
}

/** The commits that `git log` lists for these options and revisions. A revision is never read as an option. */
export function listCommits({ root }: Repository, revisions: string[], options: string[] = []): Commit[] {
  const format = ["-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%P%n%an%n%at%n%B"];
  const { status, stdout, stderr } = tryGit(["log", ...format, ...options, "--end-of-options", ...revisions, "--"], {
    cwd: root,
  });
  if (status !== 0) throw new Failure(`cannot read ${revisions.join(" ")}: ${stderr.trim().replace(/^fatal: /, "")}`);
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

/** The commit that a revision names. */
export function readCommit(repository: Repository, revision: string): Commit {
  const [commit] = listCommits(repository, [revision], ["-1"]);
  if (!commit) throw new Failure(`${revision} names no commit`);
  return commit;
}
