/** Finds the checkpoints behind changes that were copied from elsewhere: by a cherry-pick, a patch or a squash merge. */
import { type Commit, identityOf, listCommits, notInHistory, readCommits } from "../../adapters/git/commits.ts";
import { commitDiff, type DiffEntry } from "../../adapters/git/diff.ts";
import type { Borrowing } from "../../adapters/git/operation.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import type { StoredChange } from "../../adapters/store/changes.ts";
import { commitsOf, noteUnlinked } from "../../adapters/store/commits.ts";
import { recentChangesTo } from "../../adapters/store/rewrites.ts";
import type { Store } from "../../adapters/store/store.ts";
import { hasMost } from "../../machines/carried.ts";
import { heldChanges, withoutFreshWork } from "./held.ts";
import { linksOf, passOn } from "./links.ts";

/** How many namesakes are considered as the originals of cherry-picked commits. */
const MAX_NAMESAKES = 1000;

/** How many paths go on one command line. */
const MAX_PATHS = 1000;

/** Links cherry-picked commits as their originals are linked. */
export function followPicks(store: Store, worktree: Repository, oids: string[]): void {
  const picks = readCommits(worktree, oids);
  if (picks.length === 0) return;
  // A commit is not made before it is authored, which ends the search early.
  const since = `--max-age=${Math.min(...picks.map(({ at }) => at)) / 1000}`;
  const subjects = picks.map(({ message }) => `--grep=${message.split("\n", 1)[0]}`);
  const namesakes = listCommits(worktree, [], ["--all", "--reflog", since, `-${MAX_NAMESAKES}`, "-F", ...subjects]);
  const byIdentity = Map.groupBy(namesakes.filter(({ oid }) => !oids.includes(oid)), identityOf);
  for (const pick of picks) {
    const links = linksOfOriginal(store, worktree, pick, byIdentity.get(identityOf(pick)) ?? []);
    if (links.length > 0) passOn(store, links, pick.oid);
    else noteUnlinked(store, pick.oid, "replayed");
  }
}

function linksOfOriginal(store: Store, worktree: Repository, pick: Commit, twins: Commit[]): string[] {
  const named = pick.message.match(/^\(cherry picked from commit ([0-9a-f]{40,64})\)\s*$(?![^]*^\(cherry)/m)?.[1];
  const originals = named ? readCommits(worktree, [named]) : twins;
  // Commits of the same second and subject may be different ones.
  const agree = (commits: Commit[]) => new Set(commits.map((commit) => linksOf(store, commit).join())).size === 1;
  if (agree(originals)) return linksOf(store, pick, ...originals);
  const own = linksOf(store, pick);
  if (own.length > 0) return own;
  const diff = commitDiff(worktree, pick.oid);
  const renamed = originals.length === 0 ? sameAuthorship(worktree, pick, diff) : [];
  return agree(renamed) ? linksOf(store, ...renamed) : copiedCheckpoints(store, worktree, diff, pick.parents[0]);
}

/** The commits elsewhere with the pick's author, time and one of its files. That much outlives a new message. */
function sameAuthorship(worktree: Repository, { oid, author, at }: Commit, diff: DiffEntry[]): Commit[] {
  if (diff.length === 0) return [];
  const options = ["--all", "--reflog", `--max-age=${at / 1000}`, `-${MAX_NAMESAKES}`, "--full-history"];
  return listCommits(worktree, [`^${oid}`], options, diff.slice(0, MAX_PATHS).map(({ path }) => path))
    .filter((commit) => commit.author === author && commit.at === at);
}

/** The checkpoints of what `merge --squash` or `cherry-pick -n` staged. */
export function borrowedCheckpoints(
  store: Store,
  worktree: Repository,
  { commits }: Borrowing,
  diff: DiffEntry[],
): string[] {
  if (commits.length === 0) return copiedCheckpoints(store, worktree, diff, "HEAD");
  // Git keeps its list when the squash is thrown away with `git restore`.
  const paths = diff.flatMap(({ path, oldPath }) => [path, oldPath]);
  const isStaged = paths.length > 0 &&
    listCommits(worktree, commits, ["--no-walk"], paths.length > MAX_PATHS ? [] : paths).length > 0;
  return isStaged ? linksOf(store, ...readCommits(worktree, commits)) : [];
}

/** The checkpoints, from outside the history of `parent`, that made most of a change which the diff makes too. */
export function copiedCheckpoints(
  store: Store,
  worktree: Repository,
  diff: DiffEntry[],
  parent: string | undefined,
  own: StoredChange[] = [],
): string[] {
  const candidates = diff.flatMap(({ path }) => recentChangesTo(store, path));
  if (candidates.length === 0) return [];
  const copies = heldChanges(worktree, withoutFreshWork(worktree, diff, own), candidates, hasMost);
  const ids = [...new Set(copies.map(({ change }) => change.checkpoint))];
  if (ids.length === 0 || !parent) return ids;
  const elsewhere = notInHistory(worktree, ids.flatMap((id) => commitsOf(store, id)), parent);
  return ids.filter((id) => commitsOf(store, id).some((oid) => elsewhere.has(oid)));
}
