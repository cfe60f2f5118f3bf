/** Tasks with two ids: the parent's name for the subagent is the id, and the subagent's own is its alias. */
import type { AgentName } from "../agents/list.ts";
import { deleteSession, RUNNING, selectSessions, type Session } from "./sessions.ts";
import type { Store } from "./store.ts";

/** The roots with a running task that has not been heard under its own id. */
export function rootsWithUnheardTasks(store: Store, agent: AgentName): Session[] {
  const unheard = `SELECT root FROM sessions WHERE agent = ? AND brief NOT NULL AND alias IS NULL AND ${RUNNING}`;
  return selectSessions(store, `ref IN (${unheard})`, agent);
}

/** Of a family's tasks without an alias, the one with this instruction, or the only one that it can be. */
export function briefedTask(store: Store, root: number, brief: number): Session | undefined {
  const unheard = "root = ? AND brief NOT NULL AND alias IS NULL";
  const [same] = selectSessions(store, `${unheard} AND brief = ? ORDER BY ref LIMIT 1`, root, brief);
  const all = same ? [same] : selectSessions(store, `${unheard} LIMIT 2`, root);
  return all.length === 1 ? all[0] : undefined;
}

/** The parent's task that was given this instruction, a running one first. */
export function taskWithBrief(store: Store, parent: Session, brief: number): Session | undefined {
  const where = `root = ? AND parent = ? AND brief = ? ORDER BY ${RUNNING} DESC, ref LIMIT 1`;
  return selectSessions(store, where, parent.root, parent.ref, brief)[0];
}

/**
 * Hands everything that was recorded under a subagent's own id to its task, which takes that id as its alias. Of the
 * places where its transcript was looked for, only `transcript` stays.
 */
export function mergeIntoTask(store: Store, session: Session, transcript: string | null, task: Session): void {
  store.run("DELETE FROM transcripts WHERE session = ? AND path IS NOT ?", session.ref, transcript);
  const tables = ["transcripts", "calls", "texts", "changes", "shells", "parts", "admissions", "refusals", "charges"];
  for (const table of tables) {
    store.run(`UPDATE OR REPLACE ${table} SET session = ? WHERE session = ?`, task.ref, session.ref);
  }
  // The task has turns of its own.
  store.run("UPDATE OR IGNORE marks SET session = ? WHERE session = ? AND kind <> 'turn'", task.ref, session.ref);
  store.run("UPDATE sessions SET parent = ? WHERE root = ? AND parent = ?", task.ref, task.root, session.ref);
  deleteSession(store, session.ref);
  const sql = "UPDATE sessions SET alias = ?, placed = 1, lineCount = lineCount + ? WHERE ref = ?";
  store.run(sql, session.id, session.lineCount, task.ref);
}
