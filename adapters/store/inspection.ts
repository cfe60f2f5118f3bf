/** What the inspector asks of the store. None of it takes the write lock. */
import type { SessionState } from "../../machines/session/events.ts";
import type { AgentName } from "../agents/list.ts";
import { FAMILY } from "./sessions.ts";
import type { Store } from "./store.ts";

export interface RootRow {
  ref: number;
  id: string;
  agent: AgentName;
  state: SessionState;
  branch: string | null;
  /** Of the whole family. */
  lastAt: number;
  /** Its first prompt. */
  title: string | null;
}

/** A number that changes whenever another connection has written. */
export function dataVersion(store: Store): number {
  return store.column<number>("PRAGMA data_version")[0]!;
}

/** Runs reads that all see the store as it was at one moment. */
export function consistently<T>(store: Store, read: () => T): T {
  store.run("BEGIN DEFERRED");
  try {
    return read();
  } finally {
    store.run("COMMIT");
  }
}

/** The top-level sessions, the most recently active first. */
export function rootsByActivity(store: Store): number[] {
  return store.column("SELECT root FROM sessions GROUP BY root ORDER BY max(lastAt) DESC, root DESC");
}

/** These top-level sessions, oldest first. */
export function rootRows(store: Store, refs: number[]): RootRow[] {
  const sql = `SELECT ref, id, agent, state, branch,
    (SELECT max(lastAt) FROM sessions WHERE root = listed.ref) AS lastAt,
    (SELECT prompt FROM turns WHERE session = listed.ref AND prompt NOT NULL ORDER BY number LIMIT 1) AS title
    FROM sessions listed WHERE ref IN (SELECT value FROM json_each(?)) ORDER BY startedAt, ref`;
  return store.all(sql, JSON.stringify(refs));
}

/** How many entries a family's journal has up to the one with this id. */
export function journalLength(store: Store, root: number, upTo: number): number {
  return store.column<number>(`SELECT count(*) FROM journal WHERE session IN ${FAMILY} AND id <= ?2`, root, upTo)[0]!;
}

/** A family's calls in the order of time. */
export function spendingOf(store: Store, root: number) {
  const sql = `SELECT at, session, cost, input + cacheRead + cacheWrite + cacheWrite1h + output AS tokens
    FROM calls WHERE session IN ${FAMILY} ORDER BY at, key`;
  return store.all<{ at: number; session: number; cost: number | null; tokens: number | null }>(sql, root);
}

/** The transcripts of every session that catching up reads. */
export function watchedTranscripts(store: Store): string[] {
  return store.column(`SELECT path FROM sessions JOIN transcripts ON session = ref
    WHERE root IN (SELECT ref FROM sessions WHERE watched = 1)`);
}
