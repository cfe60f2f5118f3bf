/** Commits that a reset took off the branch. Git does not say whether their changes were kept, so the content decides. */
import { join } from "node:path";
import { listCommits } from "../../adapters/git/commits.ts";
import { commitDiff, type DiffEntry } from "../../adapters/git/diff.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import type { StoredChange } from "../../adapters/store/changes.ts";
import { changesOfCheckpoints, type CommittedChange } from "../../adapters/store/rewrites.ts";
import type { Store } from "../../adapters/store/store.ts";
import { statOf } from "../../adapters/worktree-file.ts";
import { hasNearlyAll, sharesMost } from "../../machines/carried.ts";
import { heldChanges, withoutFreshWork } from "./held.ts";
import { linksOf } from "./links.ts";

export interface Undone {
  /** HEAD before the reset, and after it. */
  tip: string;
  base: string;
  checkpoints: string[];
  /** How many commits were made since. */
  age: number;
}

/** For how many commits a reset is remembered, and how many resets are. */
export const UNDONE_AGE = 20;
const MAX_RESETS = 10;

/** How many of the commits that one reset took off are looked at. */
const MAX_COMMITS = 1000;

/** The list of resets after one more. */
export function afterReset(store: Store, worktree: Repository, earlier: Undone[], from: string, to: string): Undone[] {
  // Resets in a row undo one stretch of history, and a reset back to its tip undoes nothing.
  const continued = earlier.find(({ base, age }) => base === from && age === 0);
  const tip = continued?.tip ?? from;
  const others = earlier.filter((undone) => undone !== continued && undone.tip !== to);
  const checkpoints = linksOf(store, ...listCommits(worktree, [tip, `^${to}`], [`-${MAX_COMMITS}`]));
  return checkpoints.length > 0 ? [...others, { tip, base: to, checkpoints, age: 0 }].slice(-MAX_RESETS) : others;
}

/** The undone checkpoints whose work a diff commits again. `own` are the new changes that the commit holds. */
export function recommitted(
  store: Store,
  worktree: Repository,
  resets: Undone[],
  wholeDiff: DiffEntry[],
  own: StoredChange[],
): string[] {
  const diff = withoutFreshWork(worktree, wholeDiff, own);
  if (diff.length === 0) return [];
  const committed = new Set(diff.map(keyOf));
  return resets.flatMap(({ tip, base, checkpoints }) => {
    const undone = commitDiff(worktree, tip, base);
    const exact = new Set(undone.filter((entry) => committed.has(keyOf(entry))).map(({ path }) => path));
    if (exact.size > 0 && exact.size === undone.length) return checkpoints;
    const changes = changesOfCheckpoints(store, checkpoints);
    const withChanges = new Set(changes.map(({ checkpoint }) => checkpoint));
    const wasKept = exact.size > 0 || changes.some((change) => isSameFile(worktree, change));
    const held = heldChanges(worktree, diff, changes, wasKept ? sharesMost : hasNearlyAll).map(({ change }) => change);
    const edited = undone.filter(({ path, oldBlob }) =>
      !exact.has(path) && held.some((change) => change.path === path) &&
      diff.some((entry) => entry.path === path && entry.oldBlob === oldBlob)
    );
    return [
      // A file that comes back whole brings every step of its history, even one that a later step overwrote.
      ...changes.filter(({ path }) => exact.has(path)).map(({ checkpoint }) => checkpoint),
      ...[...held, ...overwritten(worktree, edited, changes)].map(({ checkpoint }) => checkpoint),
      // Of a teammate's checkpoint, or one whose agent only ran the commit, no more is known than its commit's files.
      ...exact.size === 0 || withChanges.size === checkpoints.length ? [] : linksOf(
        store,
        ...listCommits(worktree, [tip, `^${base}`], [`-${MAX_COMMITS}`], [...exact]),
      ).filter((id) => !withChanges.has(id)),
    ];
  });
}

/** The changes to these files that later ones left nothing of. They go with the file's next commit. */
function overwritten(worktree: Repository, diff: DiffEntry[], changes: CommittedChange[]): CommittedChange[] {
  const left = new Set(heldChanges(worktree, diff, changes).map(({ change }) => change));
  return changes.filter((change) => !left.has(change) && diff.some(({ path }) => path === change.path));
}

/** A hard reset deletes each file that it changes, so one that is older than the agent's edit has not been through it. */
function isSameFile({ root }: Repository, { path, at }: StoredChange): boolean {
  return (statOf(join(root, path))?.birthtimeMs ?? Infinity) < at + 1;
}

function keyOf({ path, oldBlob, newBlob }: DiffEntry): string {
  return `${oldBlob} ${newBlob} ${path}`;
}
