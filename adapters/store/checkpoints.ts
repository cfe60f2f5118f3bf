/** Which work each checkpoint has claimed, and which commits it belongs to. */
import type { Store } from "./store.ts";

export interface CheckpointRow {
  id: string;
  at: number;
  branch: string | null;
  /** 1 when its ref lags behind the store; 2 when only its text does, because that could not be redacted. */
  stale: number;
  /** How often it was written. */
  revision: number;
  /** 1 when only the archive has its work: it was fetched, or its sessions were pruned. */
  sealed: number;
  /** Where its text is to be dropped, for good. */
  pruned: "here" | "everywhere" | null;
  /** 1 once a commit that it belongs to is known to have been pushed. */
  published: number;
}

export interface Part {
  session: number;
  /** For a root, the turn in which the commit was made. */
  turn: number | null;
  /** The blob of its transcript as last written. */
  transcript: string | null;
}

export function insertCheckpoint(store: Store, id: string, at: number, branch: string | null): void {
  store.run("INSERT OR IGNORE INTO checkpoints (id, at, branch, stale) VALUES (?, ?, ?, 1)", id, at, branch);
}

export function findCheckpoint(store: Store, id: string): CheckpointRow | undefined {
  return store.get("SELECT * FROM checkpoints WHERE id = ?", id);
}

/** Every checkpoint, by id. */
export function allCheckpoints(store: Store): Map<string, CheckpointRow> {
  return new Map(store.all<CheckpointRow>("SELECT * FROM checkpoints ORDER BY id").map((row) => [row.id, row]));
}

/** Records a checkpoint as the archive has it. Once pruned, it stays so. */
export function saveSealed(store: Store, row: Omit<CheckpointRow, "stale" | "sealed" | "published">): void {
  const sql = `INSERT INTO checkpoints (id, at, branch, revision, pruned, stale, sealed) VALUES (?, ?, ?, ?, ?, 0, 1)
    ON CONFLICT DO UPDATE SET revision = excluded.revision, pruned = coalesce(pruned, excluded.pruned)`;
  store.run(sql, row.id, row.at, row.branch, row.revision, row.pruned);
}

/** Notes that a checkpoint which was written elsewhere holds this call, unless another already does. */
export function claimCall(store: Store, checkpoint: string, agent: string, key: string): void {
  store.run(
    "UPDATE calls SET checkpoint = ? WHERE key = ? AND agent = ? AND checkpoint IS NULL",
    checkpoint,
    key,
    agent,
  );
}

/** Notes that nothing more is to be written to the checkpoint's ref. */
export function markAmended(store: Store, id: string): void {
  store.run("UPDATE checkpoints SET stale = 0 WHERE id = ?", id);
}

/** Has the checkpoint written again. */
export function markStale(store: Store, id: string): void {
  store.run("UPDATE checkpoints SET stale = 1 WHERE id = ?", id);
}

export function staleCheckpoints(store: Store): CheckpointRow[] {
  return store.all("SELECT * FROM checkpoints WHERE stale > 0");
}

export function markWritten(store: Store, id: string, stale: number): void {
  store.run("UPDATE checkpoints SET stale = ?, revision = revision + 1 WHERE id = ?", stale, id);
}

/** Gives the session a share of the checkpoint, and has that written again. */
export function addPart(store: Store, checkpoint: string, session: number, turn: number | null = null): void {
  store.run("INSERT OR IGNORE INTO parts (checkpoint, session, turn) VALUES (?, ?, ?)", checkpoint, session, turn);
  markStale(store, checkpoint);
}

export function partsOf(store: Store, checkpoint: string): Part[] {
  return store.all("SELECT session, turn, transcript FROM parts WHERE checkpoint = ? ORDER BY session", checkpoint);
}

export function saveTranscriptBlob(store: Store, checkpoint: string, session: number, blob: string | null): void {
  store.run("UPDATE parts SET transcript = ? WHERE checkpoint = ? AND session = ?", blob, checkpoint, session);
}

/** Moves the family's unclaimed calls and lines, up to this turn, into the checkpoint. */
export function claimWork(store: Store, checkpoint: string, root: number, upToTurn: number): void {
  for (const table of ["calls", "texts", "refusals"]) {
    const sql = `UPDATE ${table} SET checkpoint = ? WHERE session IN (SELECT ref FROM sessions WHERE root = ?)
      AND checkpoint IS NULL AND turn <= ? RETURNING session`;
    for (const session of new Set(store.column<number>(sql, checkpoint, root, upToTurn))) {
      addPart(store, checkpoint, session);
    }
  }
}

/** Each root's checkpoints, oldest first: of one root or of all. */
export function checkpointsBySession(store: Store, root?: number): Map<number, string[]> {
  const sql = `SELECT session, checkpoint FROM parts ${
    root === undefined ? "" : "WHERE session = ?"
  } ORDER BY checkpoint`;
  const rows = store.all<{ session: number; checkpoint: string }>(sql, ...root === undefined ? [] : [root]);
  const groups = Map.groupBy(rows, ({ session }) => session);
  return new Map(Array.from(groups, ([session, parts]) => [session, parts.map(({ checkpoint }) => checkpoint)]));
}

/** The session's checkpoint before this one: its last one here, or the one that it was resumed from since. */
export function previousCheckpoint(store: Store, session: number, checkpoint: string): string | null {
  const sql = `SELECT checkpoint FROM (
      SELECT checkpoint, checkpoint AS since FROM parts WHERE session = ?1 UNION ALL
      SELECT checkpoint, since FROM sessions JOIN bookmarks USING (id, agent) WHERE ref = ?1 AND checkpoint NOT NULL
    ) WHERE since < ?2 AND checkpoint != ?2 ORDER BY since DESC LIMIT 1`;
  return store.column<string>(sql, session, checkpoint)[0] ?? null;
}
