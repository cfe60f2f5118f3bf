/** The queries that only a rebuild needs. */
import type { CallEntry } from "../checkpoints/format.ts";
import type { Store } from "./store.ts";

/** Gives a call to the session that its checkpoint names as its owner, or to nobody, and the model that it names. */
export function assignCall(store: Store, { agent, key, model }: CallEntry, session: number | null): void {
  const sql = `UPDATE calls SET session = ?, model = coalesce(?, model), suspected = 0, priced = 0
    WHERE key = ? AND agent = ?`;
  store.run(sql, session, model, key, agent);
}

/** Leaves a checkpoint and its calls to no session. */
export function disownCheckpoint(store: Store, id: string): void {
  const owners = "SELECT session FROM parts WHERE checkpoint = ?1";
  store.run(`UPDATE calls SET session = NULL, turn = NULL WHERE session IN (${owners}) AND checkpoint = ?1`, id);
  store.run("DELETE FROM parts WHERE checkpoint = ?", id);
}

/** Gives calls without a model, which for some agents only hooks tell, the last one that their session used. */
export function inferModels(store: Store, after: number): void {
  store.run(
    `UPDATE calls SET priced = 0, model = (SELECT model FROM calls AS other
    WHERE other.session = calls.session AND model NOT NULL ORDER BY at DESC LIMIT 1) WHERE model IS NULL AND session > ?`,
    after,
  );
}

/** The task of the family whose waiting lines start with this one, and that is in no checkpoint under its id. */
export function taskStartingWith(store: Store, root: number, line: string): number | undefined {
  const sql = `SELECT ref FROM sessions JOIN texts ON session = ref WHERE root = ?1 AND ref != ?1 AND alias IS NULL
    AND substr(body, 1, length(?2)) = ?2 AND NOT EXISTS (SELECT 1 FROM parts WHERE session = ref) ORDER BY ref`;
  return store.column<number>(sql, root, line)[0];
}

/** The last turn in which the family made a call that this checkpoint holds. */
export function lastTurnIn(store: Store, root: number, checkpoint: string): number | null {
  const sql = "SELECT max(turn) FROM calls WHERE session = ? AND checkpoint = ?";
  return store.column<number | null>(sql, root, checkpoint)[0] ?? null;
}

/** The session's lines that wait for a checkpoint, in order. */
export function waitingLines(store: Store, session: number): { id: number; turn: number; body: string }[] {
  return store.all("SELECT id, turn, body FROM texts WHERE session = ? ORDER BY id", session);
}

/** Replaces some waiting lines by fewer. */
export function shortenText(store: Store, id: number, body: string): void {
  if (body) store.run("UPDATE texts SET body = ? WHERE id = ?", body, id);
  else store.run("DELETE FROM texts WHERE id = ?", id);
}

/** Deletes a session's waiting lines and its prompts up to this turn. */
export function forgetTextUpTo(store: Store, session: number, turn: number): void {
  store.run("DELETE FROM texts WHERE session = ? AND turn <= ?", session, turn);
  store.run("UPDATE turns SET prompt = NULL WHERE session = ? AND number <= ?", session, turn);
}

/** The ref of the session that was added last. */
export function lastSessionRef(store: Store): number {
  return store.column<number | null>("SELECT max(ref) FROM sessions")[0] ?? 0;
}

/** Dates each session after this ref by its first and last call or turn, instead of by when it was read. */
export function redateSessions(store: Store, after: number): void {
  store.run(
    `UPDATE sessions SET startedAt = first, lastAt = last FROM (
    SELECT session, min(at) AS first, max(at) AS last
    FROM (SELECT session, at FROM calls UNION ALL SELECT session, at FROM turns WHERE logged) GROUP BY session
  ) WHERE ref = session AND ref > ?`,
    after,
  );
}
