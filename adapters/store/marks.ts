/** Notes of what a session has already shown, so that a repeat changes nothing. */
import type { Store } from "./store.ts";

export type MarkKind =
  /** An agent's id for a turn; the value is the turn's number. */
  | "turn"
  | "delivery"
  | "line"
  | "tool"
  /** An edit that was recorded. */
  | "edit"
  /** A file's print from just before an edit. */
  | "before"
  /** A report from the task that the value names. Both are kept on the recipient. */
  | "sent"
  | "received"
  /** Text was pruned, and its bytes are still to be wiped. */
  | "purge"
  /** The read position in a sampled feed. */
  | "feed"
  /** A spooled hook that was applied. */
  | "spooled";

type Value = string | number | Uint8Array | null;

/** Sets a mark. False when it was already there. */
export function mark(store: Store, session: number, kind: MarkKind, key: string, value: Value = null): boolean {
  return store.run("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", session, kind, key, value) > 0;
}

/** A mark's value, or undefined where there is no such mark. */
export function markValue<V extends Value>(store: Store, session: number, kind: MarkKind, key: string): V | undefined {
  return store.column<V>("SELECT value FROM marks WHERE session = ? AND kind = ? AND key = ?", session, kind, key)[0];
}

/** Removes a mark and gives its value. */
export function takeMark<V extends Value>(store: Store, session: number, kind: MarkKind, key: string): V | undefined {
  return store.column<V>(
    "DELETE FROM marks WHERE session = ? AND kind = ? AND key = ? RETURNING value",
    session,
    kind,
    key,
  )[0];
}

/** How many reports were sent to the session beyond those that it received from the same senders. */
export function unreadReports(store: Store, session: number): number {
  const sql = `SELECT total(max(unread, 0)) FROM (SELECT sum(iif(kind = 'sent', 1, -1)) AS unread FROM marks
    WHERE session = ? AND kind IN ('sent', 'received') GROUP BY value)`;
  return store.column<number>(sql, session)[0]!;
}

/** The agent's id for a turn, if it gave one. */
export function turnKeyOf(store: Store, session: number, turn: number): string | undefined {
  return store.column<string>(
    "SELECT key FROM marks WHERE session = ? AND kind = 'turn' AND value = ?",
    session,
    turn,
  )[0];
}
