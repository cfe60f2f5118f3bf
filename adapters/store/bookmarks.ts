/** Keeps what is already accounted for from being recorded again when a pruned or restored session goes on. */
import type { Cursor } from "../agents/agent.ts";
import type { Store } from "./store.ts";

export interface Bookmark {
  agent: string;
  /** The session's or the subagent's id, and its transcript. */
  id: string;
  path: string;
  /** The id of its top-level session. */
  root: string;
  cursor: Cursor | null;
  /** The keys of its `line` marks, for when the agent rewrites or moves the file. */
  lines: string[];
  /** The checkpoint that those lines end in. */
  checkpoint: string | null;
  /** A ULID of when it was made, to order it among checkpoints. */
  since: string;
}

export function saveBookmark(store: Store, bookmark: Bookmark): void {
  const { agent, id, path, root, cursor, lines, checkpoint, since } = bookmark;
  const values = [agent, id, path, root, JSON.stringify(cursor), JSON.stringify(lines), checkpoint, since];
  store.run("INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ...values);
}

/** Has the session's transcript read on from its bookmark, if it has one. */
export function applyBookmarks(store: Store, session: number, path: string): void {
  const sql = "SELECT path, cursor, lines FROM sessions JOIN bookmarks USING (id, agent) WHERE ref = ?";
  for (const row of store.all<{ path: string; cursor: string; lines: string }>(sql, session)) {
    store.run("INSERT OR IGNORE INTO marks SELECT ?, 'line', value, NULL FROM json_each(?)", session, row.lines);
    if (row.path !== path) continue;
    store.run("UPDATE transcripts SET cursor = ? WHERE session = ? AND path = ?", row.cursor, session, path);
  }
}

/** The keys of the lines that the session has shown. */
export function lineKeysOf(store: Store, session: number): string[] {
  return store.column("SELECT key FROM marks WHERE session = ? AND kind = 'line'", session);
}
