/** Read positions, and the transcript lines that wait for a checkpoint. */
import type { Cursor } from "../agents/agent.ts";
import { applyBookmarks } from "./bookmarks.ts";
import { RUNNING } from "./sessions.ts";
import type { Store } from "./store.ts";

export interface Transcript {
  path: string;
  cursor: Cursor | null;
  /** The turn that the lines at the cursor belong to. */
  turn: number | null;
}

export function transcriptsOf(store: Store, session: number): Transcript[] {
  return store.all<{ path: string; cursor: string | null; turn: number | null }>(
    "SELECT path, cursor, turn FROM transcripts WHERE session = ?",
    session,
  ).map((row) => ({ ...row, cursor: JSON.parse(row.cursor ?? "null") as Cursor }));
}

/** Notes a transcript of the session, if it is not known yet. */
export function addTranscript(store: Store, session: number, path: string): void {
  if (store.run("INSERT OR IGNORE INTO transcripts (session, path) VALUES (?, ?)", session, path)) {
    applyBookmarks(store, session, path);
  }
}

/** A transcript of a family's member, with its read position. */
export interface FamilyTranscript {
  ref: number;
  placed: number;
  thread: { id: string; transcript: string };
  cursor: Cursor | null;
}

/** The transcripts of a root, and of its descendants that are in a turn or were heard from since this time. */
export function familyTranscripts(store: Store, root: number, since: number): FamilyTranscript[] {
  const sql = `SELECT ref, placed, id, path, cursor FROM sessions JOIN transcripts ON session = ref
    WHERE root = ? AND (ref = root OR lastAt >= ? OR ${RUNNING})`;
  return store.all<{ ref: number; placed: number; id: string; path: string; cursor: string | null }>(sql, root, since)
    .map(({ ref, placed, id, path, cursor }) => ({
      ref,
      placed,
      thread: { id, transcript: path },
      cursor: JSON.parse(cursor ?? "null") as Cursor,
    }));
}

/** The paths of all of a family's transcripts, with those of its tasks that were pruned. */
export function familyPaths(store: Store, root: number): string[] {
  const sql = `SELECT path FROM sessions JOIN transcripts ON session = ref WHERE root = ?1
    UNION ALL SELECT path FROM bookmarks WHERE root = (SELECT id FROM sessions WHERE ref = ?1)`;
  return store.column(sql, root);
}

export function saveTranscript(store: Store, session: number, { path, cursor, turn }: Transcript): void {
  const sql = "UPDATE transcripts SET cursor = ?, turn = ? WHERE session = ? AND path = ?";
  store.run(sql, JSON.stringify(cursor), turn, session, path);
}

/** Keeps newline-terminated lines until a checkpoint has them. */
export function addText(store: Store, session: number, turn: number, checkpoint: string | null, body: string): void {
  store.run("INSERT INTO texts (session, turn, checkpoint, body) VALUES (?, ?, ?, ?)", session, turn, checkpoint, body);
}

/** The pieces of the session's waiting lines in order: those that this checkpoint claimed, or for null the unclaimed. */
export function textIdsOf(store: Store, session: number, checkpoint: string | null): number[] {
  return store.column("SELECT id FROM texts WHERE session = ? AND checkpoint IS ? ORDER BY id", session, checkpoint);
}

export function textById(store: Store, id: number): string | undefined {
  return store.column<string>("SELECT body FROM texts WHERE id = ?", id)[0];
}

export function deleteTexts(store: Store, ids: number[]): void {
  for (const id of ids) store.run("DELETE FROM texts WHERE id = ?", id);
}
