/** OpenCode's database, with the tables and indexes of 1.19.5 that Turnbook reads. Unread columns of `session` are left out. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const SCHEMA = `PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA busy_timeout = 5000;
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text NOT NULL, title text NOT NULL,
  agent text, time_created integer NOT NULL, time_updated integer NOT NULL);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text NOT NULL, time_created integer NOT NULL,
  time_updated integer NOT NULL, data text NOT NULL);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text NOT NULL, session_id text NOT NULL,
  time_created integer NOT NULL, time_updated integer NOT NULL, data text NOT NULL);
CREATE INDEX IF NOT EXISTS message_session_time_created_id_idx ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_message_id_id_idx ON part (message_id, id);
CREATE INDEX IF NOT EXISTS part_session_idx ON part (session_id);
CREATE INDEX IF NOT EXISTS session_parent_idx ON session (parent_id);`;

/** Writes sessions and messages that are given in the shape of `opencode export`. */
export class OpenCodeDatabase {
  constructor(home) {
    this.file = join(home, ".local/share/opencode/opencode.db");
    mkdirSync(dirname(this.file), { recursive: true });
    this.database = new DatabaseSync(this.file);
    this.database.exec(SCHEMA);
  }

  /** Adds a session, unless it is there. */
  addSession({ id, parentID = null, directory = "", title = "", agent = null, time: { created } }) {
    this.database.prepare("INSERT OR IGNORE INTO session VALUES (?, ?, ?, ?, ?, ?, ?)")
      .run(id, parentID, directory, title, agent, created, created);
  }

  /** Adds or replaces a message and its parts. */
  putMessage(session, { info: { id, ...info }, parts }) {
    const times = [info.time.created, Date.now()];
    this.database.prepare("REPLACE INTO message VALUES (?, ?, ?, ?, ?)").run(
      id,
      session,
      ...times,
      JSON.stringify(info),
    );
    for (const [index, { id: partId, ...part }] of parts.entries()) {
      this.database.prepare("REPLACE INTO part VALUES (?, ?, ?, ?, ?, ?)")
        .run(partId ?? `prt_${id}_${index}`, id, session, ...times, JSON.stringify(part));
    }
  }
}

/** An assistant message as it is until its tools have finished. */
export function unfinished({ info }) {
  const tokens = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };
  return { info: { ...info, tokens, time: { created: info.time.created } }, parts: [] };
}
