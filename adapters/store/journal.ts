/** What happened to each session, in order. No total is computed from it; the inspector and `export` read it. */
import type { SessionEvent, SessionState } from "../../machines/session/events.ts";
import type { Step } from "../../machines/session/step.ts";
import { FAMILY } from "./sessions.ts";
import type { Store } from "./store.ts";

export type JournalEntry =
  /** A hook arrived, when this many of the session's transcript lines had been kept. */
  | { kind: "hook"; event: string; payload: unknown; lines: number }
  | { kind: "step"; event: SessionEvent; from: SessionState; to: SessionState; turn: number }
    & Pick<Step, "asked" | "ignored">
  | { kind: "commit"; commit: string; checkpoint: string }
  | { kind: "refusal"; reason: string; turn: number };

export type JournalRow = JournalEntry & { id: number; session: number; at: number };

export function addEntry(store: Store, session: number, at: number, { kind, ...data }: JournalEntry): void {
  store.run(
    "INSERT INTO journal (session, at, kind, data) VALUES (?, ?, ?, ?)",
    session,
    at,
    kind,
    JSON.stringify(data),
  );
}

/** A family's entries after the one with id `after`. */
export function journalOf(store: Store, root: number, after = 0): JournalRow[] {
  const sql = `SELECT * FROM journal WHERE session IN ${FAMILY} AND id > ?2 ORDER BY id`;
  return store.all<{ id: number; session: number; at: number; kind: string; data: string }>(sql, root, after)
    .map(({ data, ...row }) => ({ ...row, ...JSON.parse(data) }) as JournalRow);
}
