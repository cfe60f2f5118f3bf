/** What the store remembers about remotes. */
import type { Store } from "./store.ts";

/** The commits of each checkpoint that is not yet known to have a pushed one. */
export function unpublishedLinks(store: Store): { id: string; at: number; oid: string }[] {
  return store.all("SELECT id, at, oid FROM checkpoints JOIN commits ON checkpoint = id WHERE NOT published");
}

export function markPublished(store: Store, id: string): void {
  store.run("UPDATE checkpoints SET published = 1 WHERE id = ?", id);
}

/** The archive's commit that each of these remote commits was last found to agree with. */
export function reconciledCommits(store: Store): Map<string, string> {
  const rows = store.all<{ remote: string; local: string }>("SELECT * FROM reconciled");
  return new Map(rows.map(({ remote, local }) => [remote, local]));
}

export function saveReconciled(store: Store, remote: string, local: string): void {
  store.run("INSERT OR REPLACE INTO reconciled VALUES (?, ?)", remote, local);
}
