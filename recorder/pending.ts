/** Decides which changes are still pending. */
import { join } from "node:path";
import { dirtyFiles, stashedSince } from "../adapters/git/status.ts";
import { dropChange, type StoredChange } from "../adapters/store/changes.ts";
import { reservations } from "../adapters/store/commits.ts";
import { readSpool } from "../adapters/store/spool.ts";
import { contentOf, printFile } from "../adapters/worktree-file.ts";
import { isDiscarded } from "../machines/change.ts";
import { stemsOf } from "../machines/print.ts";
import { unheardCommits } from "./commits/watched.ts";
import type { Recorder } from "./recorder.ts";
import type { SpoolItem } from "./spooled.ts";

/**
 * Drops the changes that are gone: discarded, ignored by git, or in a worktree that was removed. Gives those that are
 * left. One that may be in a stash stays, since it can come back.
 */
export function prunePending(recorder: Recorder, changes: StoredChange[]): StoredChange[] {
  const gone = new Set<StoredChange>();
  for (const [name, group] of Map.groupBy(changes, ({ worktree }) => worktree)) {
    const worktree = recorder.worktree(name);
    const dirty = new Set(worktree ? dirtyFiles(worktree, group.map(({ path }) => path)) : []);
    for (const change of group) {
      if (worktree && stashedSince(worktree, change.at)) continue;
      if (!worktree || !dirty.has(change.path) || isGoneFrom(join(worktree.root, change.path), change)) {
        gone.add(change);
      }
    }
  }
  if (gone.size === 0) return changes;
  // Asked after git was, so that no commit can have been made in between.
  for (const change of awaitingLink(recorder, [...gone])) gone.delete(change);
  if (gone.size > 0) recorder.store.transaction(() => gone.forEach((change) => dropChange(recorder.store, change)));
  return changes.filter((change) => !gone.has(change));
}

/** The changes that may look gone only because they are in a commit that is not linked yet. */
function awaitingLink(recorder: Recorder, changes: StoredChange[]): StoredChange[] {
  const { store, paths } = recorder;
  const worktrees = new Set([
    ...readSpool<SpoolItem>(paths).flatMap(({ item }) => item && item.kind !== "hook" ? [item.worktree] : []),
    ...unheardCommits(recorder).map(({ worktree }) => worktree),
  ]);
  const reserved = new Set(reservations(store).flatMap(({ held }) => held.map(({ change }) => change)));
  return changes.filter(({ id, worktree }) => reserved.has(id) || worktrees.has(worktree));
}

function isGoneFrom(file: string, change: StoredChange): boolean {
  return isDiscarded(change, printFile(file), () => stemsOf(contentOf(file) ?? new Uint8Array()));
}
