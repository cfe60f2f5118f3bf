/** What following rewritten commits needs: a place in each worktree's reflog, and the changes that were committed. */
import { selectChanges, type StoredChange } from "./changes.ts";
import type { Store } from "./store.ts";

export type CommittedChange = StoredChange & { checkpoint: string };

/** How many of a file's committed changes are tried as the source of a copy. */
const RECENT_CHANGES = 30;

/** What was saved for the worktree's reflog. */
export function findTrail<Trail>(store: Store, worktree: string): Trail | undefined {
  const [json] = store.column<string>("SELECT trail FROM trails WHERE worktree = ?", worktree);
  return json === undefined ? undefined : JSON.parse(json) as Trail;
}

export function saveTrail(store: Store, worktree: string, trail: object): void {
  store.run("INSERT OR REPLACE INTO trails VALUES (?, ?)", worktree, JSON.stringify(trail));
}

export function hasCheckpoints(store: Store): boolean {
  return store.get("SELECT 1 FROM checkpoints LIMIT 1") !== undefined;
}

/** The changes that these checkpoints hold. */
export function changesOfCheckpoints(store: Store, checkpoints: string[]): CommittedChange[] {
  const where = "checkpoint IN (SELECT value FROM json_each(?)) AND checkpoint NOT NULL";
  return selectChanges(store, where, JSON.stringify(checkpoints)) as CommittedChange[];
}

/** The latest committed changes to a file, in any worktree. */
export function recentChangesTo(store: Store, path: string): CommittedChange[] {
  const where = `path = ? AND checkpoint NOT NULL ORDER BY changes.id DESC LIMIT ${RECENT_CHANGES}`;
  return selectChanges(store, where, path) as CommittedChange[];
}
