/** When shell commands ran, and what was dirty before them. Times here are wall-clock, to compare with files'. */
import type { Print } from "../../machines/print.ts";
import type { Store } from "./store.ts";

export interface ShellRun {
  session: number;
  key: string;
  worktree: string;
  /** The root's turn. */
  turn: number;
  started: number;
  ended: number | null;
  /** 1 where the command may go on writing after its tool call returns. */
  background: number;
  /** The length of HEAD's reflog when it started. */
  reflog: number | null;
}

/** A dirty file as a baseline knows it. */
export interface DirtyFile {
  signature: string;
  print?: Print;
}

export interface Baseline {
  turn: number;
  at: number;
  files: Map<string, DirtyFile>;
}

/** Adds a run, or widens the one with its key. */
export function saveShell(store: Store, run: ShellRun): void {
  const sql = `INSERT INTO shells VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET ended = excluded.ended,
    reflog = coalesce(excluded.reflog, reflog)`;
  store.run(sql, run.session, run.key, run.worktree, run.turn, run.started, run.ended, run.background, run.reflog);
}

export function findShell(store: Store, session: number, key: string): ShellRun | undefined {
  return store.get("SELECT * FROM shells WHERE session = ? AND key = ?", session, key);
}

/** Every run whose changes were not looked for yet, with its session's root and process. */
export function unexaminedShells(store: Store): (ShellRun & { root: number; process: string | null })[] {
  return store.all("SELECT shells.*, root, process FROM shells CROSS JOIN sessions ON ref = session");
}

/** Ends the session's open runs at `at`, or `longestMs` after their start if that is earlier. */
export function endShells(store: Store, session: number, at: number, longestMs: number): void {
  const sql =
    "UPDATE shells SET ended = iif(background, ?1, min(?1, started + ?2)) WHERE session = ?3 AND ended IS NULL";
  store.run(sql, at, longestMs, session);
}

/** Forgets the family's runs in a worktree that had ended by `at`. */
export function forgetShells(store: Store, root: number, worktree: string, at: number): void {
  const sql =
    "DELETE FROM shells WHERE worktree = ? AND ended <= ? AND session IN (SELECT ref FROM sessions WHERE root = ?)";
  store.run(sql, worktree, at, root);
}

/** The worktrees in which the family has a baseline from this turn, with the time of each. */
export function baselinesOfTurn(store: Store, root: number, turn: number): { worktree: string; at: number }[] {
  return store.all("SELECT worktree, at FROM baselines WHERE root = ? AND turn = ?", root, turn);
}

export function findBaseline(store: Store, root: number, worktree: string): Baseline | undefined {
  const sql = "SELECT turn, at, files FROM baselines WHERE root = ? AND worktree = ?";
  const row = store.get<{ turn: number; at: number; files: string }>(sql, root, worktree);
  return row && { ...row, files: new Map(JSON.parse(row.files) as [string, DirtyFile][]) };
}

export function saveBaseline(store: Store, root: number, worktree: string, { turn, at, files }: Baseline): void {
  store.run(
    "INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?)",
    root,
    worktree,
    turn,
    at,
    JSON.stringify([...files]),
  );
}

export function deleteBaselines(store: Store, root: number): void {
  store.run("DELETE FROM baselines WHERE root = ?", root);
}
