/** A commit's links: reading them, and passing them on to a commit that replaces it. */
import type { Commit } from "../../adapters/git/commits.ts";
import { checkpointsIn } from "../../adapters/git/message.ts";
import { findCommit, linkCommit } from "../../adapters/store/commits.ts";
import type { Store } from "../../adapters/store/store.ts";

/** Our checkpoints that these commits belong to, by trailer or by the record, oldest first. */
export function linksOf(store: Store | undefined, ...commits: Pick<Commit, "oid" | "message">[]): string[] {
  const ids = commits.flatMap(({ oid, message }) => [
    ...checkpointsIn(message),
    ...store && findCommit(store, oid)?.checkpoints || [],
  ]);
  return [...new Set(ids)].sort();
}

/** Records that the commit belongs to these checkpoints too. */
export function passOn(store: Store, checkpoints: string[], commit: string): void {
  if (checkpoints.length > 0) store.transaction(() => checkpoints.forEach((id) => linkCommit(store, commit, id)));
}
