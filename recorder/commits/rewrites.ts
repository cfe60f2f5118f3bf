/**
 * Keeps links through amends, rebases, resets and cherry-picks by reading on in HEAD's reflog. It shows them all, also
 * those for which git has no hook or which left in the shell, so no commit has to pay for them.
 */
import { Failure } from "../../adapters/failure.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { commitDiff } from "../../adapters/git/diff.ts";
import { isNewWork, isRebasing } from "../../adapters/git/operation.ts";
import { reflogAfter, type ReflogEntry, type ReflogPosition, tipBeforeRebase } from "../../adapters/git/reflog.ts";
import { type Repository, worktreeNames } from "../../adapters/git/repository.ts";
import { findCommit } from "../../adapters/store/commits.ts";
import { changesOfCheckpoints, findTrail, hasCheckpoints, saveTrail } from "../../adapters/store/rewrites.ts";
import type { Store } from "../../adapters/store/store.ts";
import type { Recorder } from "../recorder.ts";
import { followPicks } from "./copied.ts";
import { linksOf, passOn } from "./links.ts";
import { followRebase, type Pairs, type Rebase } from "./rebased.ts";
import { afterReset, recommitted, type Undone, UNDONE_AGE } from "./undone.ts";

/** How far one worktree's reflog was followed, and what is still open there. */
interface Trail {
  position?: ReflogPosition;
  rebase: Rebase | null;
  resets: Undone[];
}

/** How many entries are followed in a reflog that is new, or that `git gc` rewrote. Following one twice is harmless. */
const WINDOW = 500;

/** Follows every worktree's reflog. */
export function followAllRewrites(recorder: Recorder): void {
  for (const name of worktreeNames(recorder.repository)) {
    const worktree = recorder.worktree(name);
    if (worktree) followRewrites(recorder, worktree);
  }
}

/** Follows what is new in a worktree's reflog, and gives its recent resets. `pairs` are of a rebase that just ended. */
export function followRewrites({ store }: Recorder, worktree: Repository, pairs: Pairs | null = null): Undone[] {
  const trail = findTrail<Trail>(store, worktree.worktree) ?? { rebase: null, resets: [] };
  const isFirst = !trail.position && !hasCheckpoints(store);
  const { entries, position } = reflogAfter(worktree, trail.position, isFirst ? 1 : WINDOW);
  const hasEnded = () => trail.rebase && !isRebasing(worktree);
  if (entries.length === 0 && !pairs && !hasEnded()) return trail.resets;

  let picks: string[] = [];
  entries.forEach((entry, index) => {
    if (isPick(entry)) picks.push(entry.to);
    else unlessPruned(() => follow(store, worktree, trail, entry, index === entries.length - 1 && !!pairs));
    if (picks.length === 0 || isPick(entries[index + 1])) return;
    unlessPruned(() => followPicks(store, worktree, picks));
    picks = [];
  });
  // On a detached HEAD no entry marks a rebase's end.
  if (pairs || hasEnded()) endRebase(store, worktree, trail, pairs);
  saveTrail(store, worktree.worktree, { ...trail, position });
  return trail.resets;
}

function follow(store: Store, worktree: Repository, trail: Trail, entry: ReflogEntry, hasPairs: boolean): void {
  const { from, to, action, detail = "" } = entry;
  const step = action.match(/^(?:rebase|pull)\b.*\((\w+)\)$/)?.[1];
  if (step === "start") {
    endRebase(store, worktree, trail, null);
    trail.rebase = { oldTip: from, onto: to, newTip: to, folded: [] };
  } else if (step === "abort") trail.rebase = null;
  else if (step && trail.rebase) {
    const { rebase } = trail;
    rebase.newTip = to;
    if (step === "fixup" || step === "squash") rebase.folded.push(to);
    if (step !== "finish") return;
    // `git rebase main topic` starts from wherever HEAD was.
    rebase.oldTip = tipBeforeRebase(worktree, detail.replace("returning to ", ""), to) ?? rebase.oldTip;
    if (!hasPairs) endRebase(store, worktree, trail, null);
  } else if (action === "checkout" && !isRebasing(worktree)) endRebase(store, worktree, trail, null);
  else if (action === "reset" && from !== to) trail.resets = afterReset(store, worktree, trail.resets, from, to);
  else if (isNewWork(action)) {
    if (trail.rebase) trail.rebase.newTip = to;
    followCommit(store, worktree, trail, entry);
  }
}

function followCommit(store: Store, worktree: Repository, trail: Trail, { from, to, action }: ReflogEntry): void {
  const { resets } = trail;
  trail.resets = resets.map((undone) => ({ ...undone, age: undone.age + 1 })).filter(({ age }) => age < UNDONE_AGE);
  const amended = action === "commit (amend)" ? from : undefined;
  const recorded = findCommit(store, to);
  if (resets.length > 0 && recorded?.reason !== "replayed") {
    const own = changesOfCheckpoints(store, recorded?.checkpoints ?? []);
    passOn(store, recommitted(store, worktree, resets, commitDiff(worktree, to, amended), own), to);
  }
  if (amended) passOn(store, linksOf(store, ...readCommits(worktree, [amended])), to);
}

function endRebase(store: Store, worktree: Repository, trail: Trail, pairs: Pairs | null): void {
  const { rebase } = trail;
  trail.rebase = null;
  if (rebase || pairs) unlessPruned(() => followRebase(store, worktree, rebase, pairs));
}

function isPick(entry: ReflogEntry | undefined): boolean {
  return !!entry && /^(cherry-pick|commit \(cherry-pick\)|am)$/.test(entry.action) && entry.detail !== "fast-forward";
}

/** A reflog can name commits that git has since removed, and then there is nothing left to link. */
function unlessPruned(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}
