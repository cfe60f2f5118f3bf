/** Reads OpenCode's SQLite database, which holds every session. Each query of a hook goes through an index. */
import { join, resolve } from "node:path";
import { home } from "../../user-folders.ts";
import { query } from "../agent-database.ts";
import type { Thread } from "../facts.ts";

export interface SessionRow {
  id: string;
  parent_id: string | null;
  title: string;
  agent: string | null;
  time_created: number;
}

/** A message or a part. `data` is JSON. */
export interface DataRow {
  id: string;
  time_created: number;
  data: string;
}

/** A session in a database. Its `transcript` is `<database>#<id>`. */
export type Stored = Thread & { transcript: string };

/** Where OpenCode keeps its data for this user. */
export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(home(), ".local", "share"), "opencode");
}

/** The database that OpenCode uses in this environment. */
export function databaseFile(): string {
  return resolve(dataFolder(), process.env.OPENCODE_DB || "opencode.db");
}

/** The session with this id in a database. */
export function storedIn(file: string, id: string): Stored {
  return { id, transcript: `${file}#${id}` };
}

/** The database that holds the session. */
export function fileOf({ transcript }: Stored): string {
  return transcript.replace(/#[^#]*$/, "");
}

const PATIENCE_MS = 200;
const SESSIONS = "SELECT id, parent_id, title, agent, time_created FROM session";

/** The session's own row, or undefined where it was deleted or is not written yet. */
export function sessionRow(session: Stored): SessionRow | undefined {
  return rows<SessionRow>(fileOf(session), `${SESSIONS} WHERE id = ?`, session.id)[0];
}

/** The sessions that this one started. */
export function childRows(session: Stored): SessionRow[] {
  return rows(fileOf(session), `${SESSIONS} WHERE parent_id = ?`, session.id);
}

/** Every session in a database. */
export function allSessionRows(file: string): SessionRow[] {
  return rows(file, SESSIONS);
}

/** Up to `limit` of the session's messages that follow this one, in order. */
export function messagesAfter(session: Stored, after: Omit<DataRow, "data">, limit: number): DataRow[] {
  const sql = `SELECT id, time_created, data FROM message WHERE session_id = ? AND (time_created, id) > (?, ?)
    ORDER BY time_created, id LIMIT ?`;
  return rows(fileOf(session), sql, session.id, after.time_created, after.id, limit);
}

/** A message's parts, in order. */
export function partsOf(session: Stored, messageId: string): DataRow[] {
  return rows(fileOf(session), "SELECT id, time_created, data FROM part WHERE message_id = ? ORDER BY id", messageId);
}

function rows<Row>(file: string, sql: string, ...values: (string | number)[]): Row[] {
  return query(file, PATIENCE_MS, sql, values);
}
