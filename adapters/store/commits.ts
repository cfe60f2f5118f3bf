/** Commits that were looked at, and the one in progress in each worktree. */
import type { Print } from "../../machines/print.ts";
import type { CommitStart } from "../git/commit-start.ts";
import { markStale } from "./checkpoints.ts";
import type { Store } from "./store.ts";

/** What a commit will link, decided before it exists. */
export interface CommitPlan {
  /** Null where it links nothing; `reason` then says why. */
  checkpoint: string | null;
  reason: string | null;
  /** Sessions to link. A task stands for its root. */
  sessions: number[];
  /** The pending changes that it holds: each one's latest edit, its path there, and whether part of it stays uncommitted. */
  held: { change: number; editedAt?: number; path: string; remains: boolean; base?: Print }[];
  /** Earlier checkpoints whose commits it replaces or copies. */
  carried: string[];
  /** By root, the turn in which it was begun. A session may go on before it is linked, and that is not its work. */
  turns?: Record<number, number>;
}

export interface Reservation extends CommitPlan {
  worktree: string;
  /** The git process that makes the commit. */
  process: string | null;
  /** The commit template as git would clean it, where the editor starts from one. */
  template: string | null;
  /** The checkpoints that the message should name and did not when it was prepared. */
  trailers: string[];
  /** When it began and a digest of its diff, by which it is found without a trailer. One that links nothing has no digest. */
  start?: CommitStart & { staged: number | null };
}

export function saveReservation(store: Store, reservation: Reservation): void {
  store.run("INSERT OR REPLACE INTO reservations VALUES (?, ?)", reservation.worktree, JSON.stringify(reservation));
}

export function reservations(store: Store): Reservation[] {
  return store.column<string>("SELECT plan FROM reservations").map((plan) => JSON.parse(plan) as Reservation);
}

/** Removes exactly this reservation. False when another process already did, or replaced it. */
export function releaseReservation(store: Store, reservation: Reservation): boolean {
  const sql = "DELETE FROM reservations WHERE worktree = ? AND plan = ?";
  return store.run(sql, reservation.worktree, JSON.stringify(reservation)) > 0;
}

/** Records that the commit belongs to the checkpoint. */
export function linkCommit(store: Store, oid: string, checkpoint: string): void {
  if (noteLink(store, oid, checkpoint)) markStale(store, checkpoint);
}

/** Records a link that the checkpoint itself already states. False when it was known. */
export function noteLink(store: Store, oid: string, checkpoint: string): boolean {
  return store.run("INSERT OR IGNORE INTO commits (oid, checkpoint) VALUES (?, ?)", oid, checkpoint) > 0;
}

export function noteUnlinked(store: Store, oid: string, reason: string | null): void {
  store.run("INSERT OR IGNORE INTO commits VALUES (?, '', ?)", oid, reason);
}

/** What is recorded of a commit, or undefined where it was never looked at. */
export function findCommit(store: Store, oid: string): { checkpoints: string[]; reason: string | null } | undefined {
  const rows = store.all<{ checkpoint: string; reason: string | null }>("SELECT * FROM commits WHERE oid = ?", oid);
  return rows[0] && { checkpoints: rows.flatMap(({ checkpoint }) => checkpoint || []), reason: rows[0].reason };
}

export function commitsOf(store: Store, checkpoint: string): string[] {
  return store.column("SELECT oid FROM commits WHERE checkpoint = ? ORDER BY oid", checkpoint);
}

/** Whether a commit made now could have anything to link. */
export function hasOpenWork(store: Store): boolean {
  const sql = `SELECT 1 WHERE EXISTS (SELECT 1 FROM changes WHERE pending = 1) OR EXISTS (SELECT 1 FROM reservations)
    OR EXISTS (SELECT 1 FROM shells) OR EXISTS (SELECT 1 FROM sessions WHERE watched = 1 AND state != 'ended')`;
  return store.get(sql) !== undefined;
}
