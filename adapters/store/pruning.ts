/** Removes old rows, and the text of pruned checkpoints. */
import type { CheckpointRow } from "./checkpoints.ts";
import { mark } from "./marks.ts";
import { deleteSession, FAMILY, selectSessions, type Session } from "./sessions.ts";
import type { Store } from "./store.ts";

/** The top-level sessions that ended, and whose whole family has been silent since before that time. */
export function endedBefore(store: Store, time: number): Session[] {
  const where = `parent IS NULL AND state = 'ended' AND watched = 0 AND
    NOT EXISTS (SELECT 1 FROM sessions AS member WHERE member.root = sessions.ref AND member.lastAt >= ?) ORDER BY ref`;
  return selectSessions(store, where, time);
}

/** Whether the family has uncommitted changes, commands that were not looked at, or a checkpoint still to be written. */
export function hasPendingWork(store: Store, root: number): boolean {
  const sql = `SELECT 1 WHERE EXISTS (SELECT 1 FROM changes WHERE session IN ${FAMILY} AND pending = 1)
    OR EXISTS (SELECT 1 FROM shells WHERE session IN ${FAMILY})
    OR EXISTS (SELECT 1 FROM parts JOIN checkpoints ON id = checkpoint WHERE session IN ${FAMILY} AND stale > 0)`;
  return store.get(sql, root) !== undefined;
}

/** The roots that have a checkpoint in common with this one. */
export function rootsSharingWith(store: Store, root: number): number[] {
  const sql = `SELECT DISTINCT root FROM parts JOIN sessions ON ref = session
    WHERE checkpoint IN (SELECT checkpoint FROM parts WHERE session = ?1) AND root != ?1`;
  return store.column(sql, root);
}

/** Forgets a session. Its calls stay, as nobody's, so that they cannot be counted again; its checkpoints are sealed. */
export function retireSession(store: Store, ref: number): void {
  store.run("UPDATE calls SET session = NULL, turn = NULL WHERE session = ?", ref);
  store.run("UPDATE checkpoints SET sealed = 1 WHERE id IN (SELECT checkpoint FROM parts WHERE session = ?)", ref);
  store.run("DELETE FROM parts WHERE session = ?", ref);
  deleteSession(store, ref);
}

/** Has the checkpoint written again without its text. What was pruned everywhere stays so. */
export function markPruned(store: Store, id: string, where: NonNullable<CheckpointRow["pruned"]>): void {
  store.run("UPDATE checkpoints SET pruned = iif(pruned = 'everywhere', pruned, ?), stale = 1 WHERE id = ?", where, id);
}

/** Deletes what the store holds of a checkpoint's text: its lines, its turns' prompts and hooks, its tasks' descriptions. */
export function deleteTextOf(store: Store, id: string): void {
  store.run("DELETE FROM texts WHERE checkpoint = ?", id);
  store.run("UPDATE sessions SET description = NULL WHERE ref IN (SELECT session FROM parts WHERE checkpoint = ?)", id);
  const turns = store.all<{ root: number; turn: number }>(
    `SELECT DISTINCT root, turn FROM sessions JOIN (
      SELECT session, turn FROM parts WHERE checkpoint = ?1 UNION ALL
      SELECT session, calls.turn FROM parts JOIN calls USING (session, checkpoint) WHERE checkpoint = ?1 UNION ALL
      SELECT session, changes.turn FROM parts JOIN changes USING (session, checkpoint) WHERE checkpoint = ?1
    ) ON ref = session WHERE turn NOT NULL`,
    id,
  );
  // From the start of the turn to that of the next. What came before the first turn counts as part of it.
  const during = `at >= coalesce((SELECT at FROM turns WHERE session = ?1 AND number = ?2 AND ?2 > 1), 0)
    AND at < coalesce((SELECT min(at) FROM turns WHERE session = ?1 AND number > ?2), 9e18)`;
  for (const { root, turn } of turns) {
    const prompts = `session = ?1 AND number = ?2 OR session IN ${FAMILY} AND session != ?1 AND ${during}`;
    store.run(`UPDATE turns SET prompt = NULL WHERE ${prompts}`, root, turn);
    const hooks = `session IN ${FAMILY} AND kind = 'hook' AND ${during}`;
    store.run(`UPDATE journal SET data = json_set(data, '$.payload', NULL) WHERE ${hooks}`, root, turn);
  }
}

/** Notes that bytes are to be wiped, so that the next sync or prune does it if this process does not. */
export function requestPurge(store: Store): void {
  mark(store, 0, "purge", "");
}

/** Writes the database anew and empties its log, so that nothing deleted can be read in either. False if it was in use. */
export function wipeDeletedRows(store: Store): boolean {
  // Its draft is as large as the database.
  store.run("PRAGMA temp_store = FILE");
  store.run("VACUUM");
  return store.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")!.busy === 0;
}
