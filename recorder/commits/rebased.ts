/** Passes the links of a rebase's old commits on to its new ones. */
import { type Commit, identityOf, listCommits, readCommits } from "../../adapters/git/commits.ts";
import { commitDiff, type DiffEntry } from "../../adapters/git/diff.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { findCommit, noteUnlinked } from "../../adapters/store/commits.ts";
import { changesOfCheckpoints } from "../../adapters/store/rewrites.ts";
import type { Store } from "../../adapters/store/store.ts";
import { sharesMost } from "../../machines/carried.ts";
import { heldChanges } from "./held.ts";
import { linksOf, passOn } from "./links.ts";

/** A rebase as the reflog shows it. */
export interface Rebase {
  oldTip: string;
  onto: string;
  newTip: string;
  /** The new commits that a fixup or a squash made. */
  folded: string[];
}

/** Old commits with the new ones that `post-rewrite` names for them, in the order of the rebase. */
export type Pairs = Map<string, string>;

/**
 * Git's pairs are only a hint. It pairs a skipped commit with the one before it, and an edited one with whatever was
 * committed last at its stop; and with hooks turned off there are none.
 */
export function followRebase(store: Store, worktree: Repository, rebase: Rebase | null, pairs: Pairs | null): void {
  const olds = pairs
    ? readCommits(worktree, [...pairs.keys()])
    : listCommits(worktree, [rebase!.oldTip, `^${rebase!.newTip}`]);
  const news = rebase
    ? listCommits(worktree, [rebase.newTip, `^${rebase.onto}`])
    : readCommits(worktree, [...pairs!.values()]);
  const byOid = new Map(news.map((commit) => [commit.oid, commit]));
  const byIdentity = Map.groupBy(news, identityOf);
  const oldsByIdentity = Map.groupBy(olds, identityOf);
  const firstOf = new Map(Array.from(pairs ?? [], ([old, paired]) => [paired, old] as const).reverse());
  const folded = new Set(rebase?.folded);

  const successorOf = (old: Commit): Commit | undefined => {
    const paired = byOid.get(pairs?.get(old.oid) ?? "");
    const twins = byIdentity.get(identityOf(old)) ?? [];
    if (paired && (twins.includes(paired) || folded.has(paired.oid))) return paired;
    return twins.length === 1 && oldsByIdentity.get(identityOf(old))!.length === 1 ? twins[0] : undefined;
  };
  const successors = new Map(olds.map((old) => [old, successorOf(old)]));
  const links: [string[], Commit][] = [];
  for (const [old, successor] of successors) if (successor) links.push([linksOf(store, old), successor]);

  const unplaced = olds.filter((old) => !successors.get(old) && linksOf(store, old).length > 0);
  if (unplaced.length > 0) {
    const taken = new Set(successors.values());
    const open = news.filter((commit) => !taken.has(commit) || !pairs && folded.has(commit.oid) || !rebase);
    const diffs = new Map(open.map((commit) => [commit, commitDiff(worktree, commit.oid)]));
    const holders = holdersOf(store, worktree, linksOf(store, ...unplaced), diffs);
    for (const old of unplaced) {
      const paired = byOid.get(pairs?.get(old.oid) ?? "");
      // Rewording keeps the author's time. A conflict that is resolved with `git commit` does not.
      const isRedone = ({ oid, at }: Commit) => at === old.at || findCommit(store, oid)?.reason === "replayed";
      const reworded = paired && firstOf.get(paired.oid) === old.oid && isRedone(paired) ? [paired] : [];
      // Without pairs, a change that a later fixup overwrote shows only by its file.
      const fallback = () => pairs ? reworded : foldedOver(worktree, old, diffs, folded);
      for (const id of linksOf(store, old)) {
        for (const commit of holders.get(id) ?? fallback()) links.push([[id], commit]);
      }
    }
  }

  store.transaction(() => {
    for (const [ids, { oid }] of links) passOn(store, ids, oid);
    for (const [old, successor] of successors) {
      if (!successor || findCommit(store, successor.oid)) continue;
      noteUnlinked(store, successor.oid, findCommit(store, old.oid)?.reason ?? "replayed");
    }
  });
}

/** The commits that hold each checkpoint's changes. */
function holdersOf(
  store: Store,
  worktree: Repository,
  checkpoints: string[],
  diffs: Map<Commit, DiffEntry[]>,
): Map<string, Commit[]> {
  const changes = changesOfCheckpoints(store, checkpoints);
  const holders = new Map<string, Commit[]>();
  for (const [commit, diff] of diffs) {
    for (const { change: { checkpoint } } of heldChanges(worktree, diff, changes, sharesMost)) {
      holders.set(checkpoint, [...holders.get(checkpoint) ?? [], commit]);
    }
  }
  return holders;
}

function foldedOver(worktree: Repository, old: Commit, diffs: Map<Commit, DiffEntry[]>, folded: Set<string>): Commit[] {
  if (folded.size === 0) return [];
  const paths = new Set(commitDiff(worktree, old.oid).map(({ path }) => path));
  return [...diffs].filter(([{ oid }, diff]) => folded.has(oid) && diff.some(({ path }) => paths.has(path)))
    .map(([commit]) => commit).slice(0, 1);
}
