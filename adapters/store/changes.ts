/** What sessions did to files. A change is pending until it is committed or gone; then it stays as a touched file. */
import type { Change } from "../../machines/change.ts";
import type { Print } from "../../machines/print.ts";
import { FAMILY } from "./sessions.ts";
import type { Store } from "./store.ts";

/** A file in one worktree. */
export interface FilePlace {
  worktree: string;
  path: string;
}

export interface StoredChange extends Change, FilePlace {
  id: number;
  session: number;
  root: number;
  /** The root's turn, and the wall-clock time, of the latest edit. */
  turn: number;
  at: number;
}

type Row = Omit<StoredChange, "before" | "after"> & { before: Uint8Array | null; after: Uint8Array };

export function packPrint({ size, whole, lines }: Print): Uint8Array {
  return new Uint8Array(Float64Array.from([size, whole].concat(lines)).buffer);
}

export function unpackPrint(bytes: Uint8Array): Print {
  const numbers = new Float64Array(bytes.slice().buffer);
  return { size: numbers[0]!, whole: numbers[1]!, lines: Array.from(numbers.subarray(2)) };
}

/** Rows as changes. Only pending and committed ones have prints. */
export function selectChanges(store: Store, where: string, ...values: (string | number)[]): StoredChange[] {
  const sql = `SELECT changes.*, root FROM changes JOIN sessions ON ref = session WHERE ${where}`;
  return store.all<Row>(sql, ...values)
    .map((row) => ({ ...row, before: row.before && unpackPrint(row.before), after: unpackPrint(row.after) }));
}

/** Every session's pending changes in a worktree, or to one file of it. */
export function pendingChanges(store: Store, worktree: string, path?: string): StoredChange[] {
  if (path === undefined) return selectChanges(store, "pending = 1 AND worktree = ?", worktree);
  return selectChanges(store, "pending = 1 AND worktree = ? AND path = ?", worktree, path);
}

/** The pending changes of all worktrees. */
export function allPendingChanges(store: Store): StoredChange[] {
  return selectChanges(store, "changes.id IN (SELECT id FROM changes WHERE pending = 1)");
}

type NewChange = Omit<StoredChange, "id" | "root">;

/** Adds a change: a pending one, or with a checkpoint one that is committed. */
export function insertChange(store: Store, change: NewChange, checkpoint: string | null = null): void {
  const sql = `INSERT INTO changes (session, worktree, path, turn, at, pending, checkpoint, before, after)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
  const { session, worktree, path, turn, at, before, after } = change;
  store.run(
    sql,
    session,
    worktree,
    path,
    turn,
    at,
    Number(!checkpoint),
    checkpoint,
    before && packPrint(before),
    packPrint(after),
  );
}

export function updateChange(store: Store, { id, turn, at, before, after }: StoredChange): void {
  const sql = "UPDATE changes SET turn = ?, at = ?, before = ?, after = ? WHERE id = ?";
  store.run(sql, turn, at, before && packPrint(before), packPrint(after), id);
}

/** Notes that the session touched a file, with nothing pending. */
export function noteTouched(store: Store, session: number, { worktree, path }: FilePlace): void {
  const sql = `INSERT INTO changes (session, worktree, path, turn, at, pending) SELECT ?1, ?2, ?3, 0, 0, 0
    WHERE NOT EXISTS (SELECT 1 FROM changes WHERE session = ?1 AND path = ?3)`;
  store.run(sql, session, worktree, path);
}

/** Ends a pending change, unless it was edited again since it was read. */
export function dropChange(store: Store, change: StoredChange): void {
  if (store.run("DELETE FROM changes WHERE id = ? AND at = ?", change.id, change.at)) {
    noteTouched(store, change.session, change);
  }
}

/** The files that each session touched, sorted: in one family or in all. */
export function touchedFiles(store: Store, root?: number): Map<number, string[]> {
  const where = root === undefined ? "1" : `session IN ${FAMILY}`;
  const sql = `SELECT DISTINCT session, path FROM changes WHERE ${where} ORDER BY session, path`;
  const rows = store.all<{ session: number; path: string }>(sql, ...root === undefined ? [] : [root]);
  const groups = Map.groupBy(rows, ({ session }) => session);
  return new Map(Array.from(groups, ([session, files]) => [session, files.map(({ path }) => path)]));
}

/** A session's files in a checkpoint, with the turns that last changed them. */
export function committedFiles(store: Store, session: number, checkpoint: string): { path: string; turn: number }[] {
  return store.all(
    "SELECT path, turn FROM changes INDEXED BY changes_by_checkpoint WHERE session = ? AND checkpoint = ? ORDER BY path",
    session,
    checkpoint,
  );
}
