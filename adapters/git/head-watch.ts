/** Notices the commits that a shell command makes, whether or not git's hooks run for them. */
import { basename, dirname } from "node:path";
import { headCommit, listCommits, readCommit } from "./commits.ts";
import { type Borrowing, borrowing } from "./operation.ts";
import { type ReflogEntry, reflogLength, reflogSince } from "./reflog.ts";
import { findWorktree, type Repository, worktreeNames } from "./repository.ts";

/** Where HEAD stood: its reflog's length, its commit where reflogs are off, or null before the first commit. */
export type HeadMark = number | string | null;

/** A repository's HEADs when a command started. It is plain JSON. */
export interface HeadWatch {
  /** By worktree: the one that the command runs in, and those that it names. */
  marks: [string, HeadMark][];
  /** The other worktrees, whose commits are somebody else's. */
  unwatched: string[];
  /** What was staged from other commits beforehand, by worktree. The commit removes git's own record of that. */
  borrowed: [string, Borrowing][];
  /** The command itself stages other commits' changes. */
  borrows: boolean;
}

/** No quote may come between `git` and its subcommand, so that a commit's message can speak of these. */
const BORROWS =
  /\bgit\s([^;&|\n"']*\s)?((merge|pull)\s[^;&|\n]*--squash|(cherry-pick|revert)\s([^;&|\n]*\s)?(-n|--no-commit))\b/;

/** Notes where the HEADs stand that this command, run in `here`, may move. */
export function watchHeads(here: Repository, command: string): HeadWatch {
  const watch: HeadWatch = { marks: [], unwatched: [], borrowed: [], borrows: BORROWS.test(command) };
  for (const name of worktreeNames(here)) {
    const isNamed = name === here.worktree || command.includes(name || basename(dirname(here.commonDir)));
    const worktree = isNamed && worktreeNamed(here, name);
    if (worktree) watch.marks.push([name, markHead(worktree)]);
    else watch.unwatched.push(name);
    const staged = worktree && borrowing(worktree);
    if (staged) watch.borrowed.push([name, staged]);
  }
  return watch;
}

/** The watched worktrees, and those added since, whose HEAD has moved. */
export function movedHeads(repository: Repository, watch: HeadWatch): { worktree: Repository; mark: HeadMark }[] {
  const marks = new Map(watch.marks);
  return worktreeNames(repository).filter((name) => !watch.unwatched.includes(name)).flatMap((name) => {
    const worktree = worktreeNamed(repository, name);
    const mark = marks.get(name) ?? null;
    return worktree && markHead(worktree) !== mark ? [{ worktree, mark }] : [];
  });
}

/** How HEAD moved since the mark was taken at `since`, oldest first. With no reflog, only commits are listed. */
export function movesSince(worktree: Repository, mark: HeadMark, since: number): ReflogEntry[] {
  if (reflogLength(worktree) > 0) return reflogSince(worktree, typeof mark === "number" ? mark : 0);
  if (!headCommit(worktree)) return [];
  const start = typeof mark === "string" ? readCommit(worktree, mark) : null;
  const second = Math.floor(since / 1000);
  const options = ["--first-parent", "--no-merges", "--reverse", `--max-age=${second}`];
  return listCommits(worktree, start ? ["HEAD", `^${start.oid}`] : ["HEAD"], options).flatMap(
    ({ oid, parents, at }) => {
      // Amending and replaying both keep the author's date, and only amending keeps the parent too.
      if (start?.at === at && start.parents[0] === parents[0]) {
        return { from: start.oid, to: oid, action: "commit (amend)" };
      }
      return at >= second * 1000 ? { from: parents[0] ?? "", to: oid, action: "commit" } : [];
    },
  );
}

export function markHead(worktree: Repository): HeadMark {
  return reflogLength(worktree) || headCommit(worktree);
}

function worktreeNamed(known: Repository, name: string): Repository | null {
  return name === known.worktree ? known : findWorktree(known.commonDir, name, known.root);
}
