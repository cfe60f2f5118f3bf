/** A session's turns: their prompts, and what became of their calls. */
import type { UntoldTurn } from "../../machines/session/prompt-match.ts";
import { now } from "../clock.ts";
import { sessionByRef } from "./sessions.ts";
import type { Store } from "./store.ts";

/** Who has told of a turn's prompt. */
export type Witness = "announced" | "logged";

export interface TurnRow {
  session: number;
  number: number;
  prompt: string | null;
  at: number;
  /** The checkpoint of the turn's last commit. */
  checkpoint: string | null;
}

export function insertTurn(store: Store, session: number, number: number, at: number): void {
  store.run("INSERT OR IGNORE INTO turns (session, number, at) VALUES (?, ?, ?)", session, number, at);
}

/** Notes that a hook or the transcript told of the turn, and its prompt if that is still unknown. */
export function witnessTurn(
  store: Store,
  session: number,
  number: number,
  witness: Witness,
  prompt: { text: string | null; digest: number | null },
): void {
  const sql = `UPDATE turns SET ${witness} = 1, prompt = coalesce(prompt, ?), digest = coalesce(digest, ?)
    WHERE session = ? AND number = ?`;
  store.run(sql, prompt.text, prompt.digest, session, number);
}

/** The session's turns after this one that the witness has not told of, oldest first. */
export function untoldTurns(store: Store, session: number, witness: Witness, after: number): UntoldTurn[] {
  const sql = `SELECT number, digest, announced,
    EXISTS (SELECT 1 FROM sums WHERE session = ?1 AND turn = number AND calls) AS answered
    FROM turns WHERE session = ?1 AND number > ?2 AND ${witness} = 0 ORDER BY number`;
  return store.all<{ number: number; digest: number | null; announced: number; answered: number }>(sql, session, after)
    .map((row) => ({ ...row, announced: !!row.announced, answered: !!row.answered }));
}

export function turnsOf(store: Store, session: number): TurnRow[] {
  return store.all("SELECT * FROM turns WHERE session = ? ORDER BY number", session);
}

/** The root's turn at the time of a hook or a commit. One that was spooled is applied after later turns were read. */
export function rootTurnAt(store: Store, root: number, time = Infinity): number {
  const { turn } = sessionByRef(store, root).context;
  // A turn that starts in the future shows only that the clock went back.
  const isLater = turn && turn.startedAt > time && turn.startedAt <= now();
  return ((isLater ? turnsOf(store, root).findLast(({ at }) => at <= time) : null) ?? turn)?.number ?? 0;
}

/** The prompts of these turns, in the order in which they were given. */
export function promptsOf(store: Store, session: number, turns: number[]): string[] {
  const sql = `SELECT prompt FROM turns WHERE session = ? AND number IN (SELECT value FROM json_each(?))
    AND prompt IS NOT NULL ORDER BY number`;
  return store.column(sql, session, JSON.stringify(turns));
}

/** The checkpoint that new calls of this closed turn go straight to, if any. */
export function joinedCheckpoint(store: Store, session: number, turn: number): string | null {
  const sql = "SELECT checkpoint FROM turns WHERE session = ? AND number = ? AND joined";
  return store.column<string>(sql, session, turn)[0] ?? null;
}

/** Notes a commit in the turn. In a closed turn, calls that are flushed late join it. */
export function noteTurnCommit(store: Store, session: number, turn: number, checkpoint: string, closed: boolean): void {
  const sql = "UPDATE turns SET checkpoint = ?, joined = ? WHERE session = ? AND number = ?";
  store.run(sql, checkpoint, Number(closed), session, turn);
}

/** Sets whether the turn waits to be settled, and whether its calls join its last checkpoint. */
export function setTurnFate(store: Store, session: number, turn: number, fate: "open" | "closing" | "joined"): void {
  const sql = "UPDATE turns SET closing = ?1 = 'closing', joined = ?1 = 'joined' WHERE session = ?2 AND number = ?3";
  store.run(sql, fate, session, turn);
}

/** Asks for a closed turn to be settled, which only one that has a commit needs. False when it has none. */
export function requestSettling(store: Store, session: number, turn: number): boolean {
  return store.run(
    "UPDATE turns SET closing = 1 WHERE session = ? AND number = ? AND checkpoint NOT NULL",
    session,
    turn,
  ) > 0;
}

/** The session's turns that wait to be settled. */
export function closingTurns(store: Store, session: number): (TurnRow & { checkpoint: string })[] {
  return store.all("SELECT * FROM turns INDEXED BY turns_closing WHERE session = ? AND closing", session);
}
