/** When shell commands ran, and what was dirty before them. Times here are wall-clock, to compare with files'. */
import type { Print } from "../../machines/print.ts";
import type { HeadWatch } from "../git/head-watch.ts";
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
  /** A {@link CommitWatch} as JSON, until its commits have been looked for. */
  watch: string | null;
}

/** What tells the commits that were made during a command. */
export interface CommitWatch extends HeadWatch {
  /** A commit that ran no git hook meanwhile is the command's own. */
  isRunner: boolean;
  /** When it started, by the clock that turns go by. */
  at?: number;
  /** It pushes, and git's pre-push hook will not run. */
  pushesUnheard: boolean;
}

/** A run whose commits were not looked for yet. */
export interface WatchedShell {
  root: number;
  run: ShellRun;
  watch: CommitWatch;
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
    watch = coalesce(watch, excluded.watch)`;
  store.run(sql, run.session, run.key, run.worktree, run.turn, run.started, run.ended, run.background, run.watch);
}

/** Moves a run that has ended out of the way of the next with its key. */
export function retireShell(store: Store, session: number, key: string): void {
  const sql =
    "UPDATE OR REPLACE shells SET key = key || '@' || started WHERE session = ? AND key = ? AND ended NOT NULL";
  store.run(sql, session, key);
}

export function findShell(store: Store, session: number, key: string): ShellRun | undefined {
  return store.get("SELECT * FROM shells WHERE session = ? AND key = ?", session, key);
}

/** Every run whose changes were not looked for yet, with its session's root and process. */
export function unexaminedShells(store: Store): (ShellRun & { root: number; process: string | null })[] {
  return store.all("SELECT shells.*, root, process FROM shells CROSS JOIN sessions ON ref = session");
}

/** The family's watched runs, oldest first. */
export function watchedShells(store: Store, root: number): WatchedShell[] {
  const sql = `SELECT shells.* FROM shells CROSS JOIN sessions ON ref = session WHERE root = ? AND watch NOT NULL
    ORDER BY started`;
  return store.all<ShellRun>(sql, root).map((run) => ({ root, run, watch: JSON.parse(run.watch!) as CommitWatch }));
}

/** Notes that the run's commits were looked for. */
export function endWatch(store: Store, { session, key }: ShellRun): void {
  store.run("UPDATE shells SET watch = NULL WHERE session = ? AND key = ?", session, key);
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
