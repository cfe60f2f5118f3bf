/** Sessions and their subagents, which share one table. */
import { INITIAL_CONTEXT, type SessionContext, type SessionState } from "../../machines/session/events.ts";
import type { AgentName } from "../agents/list.ts";
import { addPart } from "./checkpoints.ts";
import type { Store } from "./store.ts";

export interface Session {
  /** The store's own number for it. */
  ref: number;
  /** The agent's id for it. */
  id: string;
  /** Another id that the agent uses for it. */
  alias: string | null;
  /** A hash of a task's instruction, by which it is known under another id. */
  brief: number | null;
  agent: AgentName;
  parent: number | null;
  root: number;
  /** 1 once its parent, or that it has none, is proved. */
  placed: number;
  type: string | null;
  description: string | null;
  spawnKey: string | null;
  state: SessionState;
  context: SessionContext;
  process: string | null;
  cwd: string | null;
  model: string | null;
  branch: string | null;
  startedAt: number;
  /** The time of its latest hook or transcript line. */
  lastAt: number;
  /** How many transcript lines were kept. */
  lineCount: number;
  /** 1 on a root whose transcripts may still grow. */
  watched: number;
  /** The agent's own running total in dollars, and the time that it counts from. */
  reportedCost: number | null;
  reportedSince: number | null;
  /** The session that it is a fork of, and that session's reported cost when the fork was first seen. */
  forkedFrom: string | null;
  sourceCost: number | null;
}

/** In SQL: the refs of the family whose root is the first parameter, and the condition that a session is in a turn. */
export const FAMILY = "(SELECT ref FROM sessions WHERE root = ?1)";
export const RUNNING = "state NOT IN ('idle', 'ended')";

type Row = Omit<Session, "context"> & { context: string };

/** Rows as sessions. */
export function selectSessions(store: Store, where: string, ...values: (string | number)[]): Session[] {
  return store.all<Row>(`SELECT * FROM sessions WHERE ${where}`, ...values)
    .map((row) => Object.assign(row, { context: JSON.parse(row.context) as SessionContext }));
}

export function sessionByRef(store: Store, ref: number): Session {
  return selectSessions(store, "ref = ?", ref)[0]!;
}

/** The turn of the session's root, which is the turn that all the family's work belongs to. */
export function rootTurn(store: Store, { root }: Pick<Session, "root">): number {
  return sessionByRef(store, root).context.turn?.number ?? 0;
}

/** The session or task that has this id or this alias. */
export function findSession(store: Store, agent: AgentName, id: string): Session | undefined {
  return selectSessions(store, "id = ? AND agent = ?", id, agent)[0] ??
    selectSessions(store, "alias = ? AND agent = ?", id, agent)[0];
}

/** A root and all its descendants, oldest first. */
export function familyOf(store: Store, root: number): Session[] {
  return selectSessions(store, "root = ? ORDER BY ref", root);
}

/** The session's direct subagents that are in a turn. */
export function runningChildren(store: Store, { root, ref }: Session): Session[] {
  return selectSessions(store, `root = ? AND parent = ? AND ${RUNNING}`, root, ref);
}

/** How many of the session's direct subagents are in a turn, and when the last of them finished one. */
export function childCounts(store: Store, { root, ref }: Session): { running: number; lastFinishAt: number | null } {
  const sql = `SELECT total(${RUNNING}) AS running, max(context ->> 'finishedAt') AS lastFinishAt
    FROM sessions WHERE root = ? AND parent = ?`;
  return store.get(sql, root, ref)!;
}

/** The signs of life of a root's descendants that are in a turn, the latest to start first. */
export function runningTasks(store: Store, root: number): Pick<Session, "ref" | "state" | "process" | "lastAt">[] {
  const sql = `SELECT ref, state, process, lastAt FROM sessions
    WHERE root = ? AND parent NOT NULL AND ${RUNNING} ORDER BY ref DESC`;
  return store.all(sql, root);
}

/** The roots that catching up reads. */
export function watchedRoots(store: Store): Session[] {
  return selectSessions(store, "watched = 1");
}

/** Adds a top-level session. */
export function insertSession(store: Store, agent: AgentName, id: string, at: number): Session {
  const sql = `INSERT INTO sessions (ref, root, id, agent, state, context, startedAt, lastAt, watched)
    SELECT next, next, ?, ?, 'idle', ?, ?, ?, 1
    FROM (SELECT coalesce(max(seq), 0) + 1 AS next FROM sqlite_sequence WHERE name = 'sessions')`;
  store.run(sql, id, agent, JSON.stringify(INITIAL_CONTEXT), at, at);
  return findSession(store, agent, id)!;
}

/** Writes the fields that differ, to the store and to `session`. */
export function updateSession(store: Store, session: Session, fields: Partial<Omit<Session, "ref">>): void {
  const changed = Object.entries(fields).filter(([name, value]) =>
    value !== undefined && value !== session[name as keyof Session]
  );
  if (changed.length === 0) return;
  const values = changed.map(([, value]) =>
    typeof value === "object" && value !== null ? JSON.stringify(value) : value
  );
  store.run(
    `UPDATE sessions SET ${changed.map(([name]) => `${name} = ?`).join(", ")} WHERE ref = ?`,
    ...values,
    session.ref,
  );
  Object.assign(session, Object.fromEntries(changed));
}

/** Hands everything of a former root and its descendants to `root`, as work of that root's turn `turn`. */
export function moveFamily(store: Store, former: number, root: number, turn: number): void {
  const members = "(SELECT ref FROM sessions WHERE root = ?)";
  for (const table of ["calls", "texts", "changes", "shells", "refusals"]) {
    store.run(`UPDATE ${table} SET turn = ? WHERE session IN ${members}`, turn, former);
  }
  store.run("UPDATE OR IGNORE baselines SET root = ?, turn = ? WHERE root = ?", root, turn, former);
  store.run("DELETE FROM baselines WHERE root = ?", former);
  const checkpoints = store.column<string>(
    "SELECT checkpoint FROM parts WHERE session = ? ORDER BY checkpoint",
    former,
  );
  for (const checkpoint of checkpoints) {
    addPart(store, checkpoint, root, turn);
    store.run(
      "UPDATE turns SET checkpoint = max(coalesce(checkpoint, ''), ?) WHERE session = ? AND number = ?",
      checkpoint,
      root,
      turn,
    );
  }
  store.run("UPDATE sessions SET root = ?, watched = 0 WHERE root = ?", root, former);
}

/** Forgets a session with everything recorded of it outside checkpoints. */
export function deleteSession(store: Store, ref: number): void {
  const recorded = ["transcripts", "turns", "marks", "calls", "texts", "changes", "shells", "journal"];
  for (const table of [...recorded, "admissions", "refusals", "charges", "sums"]) {
    store.run(`DELETE FROM ${table} WHERE session = ?`, ref);
  }
  store.run("DELETE FROM baselines WHERE root = ?", ref);
  store.run("DELETE FROM sessions WHERE ref = ?", ref);
}
