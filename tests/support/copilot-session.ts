/** The payloads and transcript lines of a Copilot CLI session, for tests and benchmarks. */
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/** No two payloads or calls of a real session have the same time. */
let clock = 0;
const tick = () => clock = Math.max(clock + 1, Date.now());

export class CopilotSession {
  constructor({ repo, home, id = randomUUID() }) {
    Object.assign(this, { repo, id, folder: join(home, ".copilot") });
    this.transcript = join(this.folder, "session-state", id, "events.jsonl");
  }

  payload(fields = {}) {
    return { sessionId: this.id, timestamp: tick(), cwd: this.repo, ...fields };
  }

  line(type, data, agentId = undefined) {
    return { type, data, agentId, id: randomUUID(), timestamp: new Date(tick()).toISOString() };
  }

  prompt(content) {
    return this.line("user.message", { content, messageId: randomUUID() });
  }

  call({ agentId = undefined, source = this.id, inputTokens = 1200 } = {}) {
    const timeToFirstTokenMs = Math.round(performance.now() * 1e6) / 1e6;
    const accounting = { sourceSessionId: source, sequence: tick() };
    const usage = {
      model: "gpt-4.1",
      inputTokens,
      outputTokens: 50,
      cacheReadTokens: 200,
      timeToFirstTokenMs,
      accounting,
    };
    return this.line("session.usage_record", { usage }, agentId);
  }

  /** Enters a call's line in the usage table, as Copilot does before it writes the line. */
  enter({ data: { usage }, agentId = null, timestamp }) {
    mkdirSync(this.folder, { recursive: true });
    using database = new DatabaseSync(join(this.folder, "session-store.db"));
    database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
      CREATE TABLE IF NOT EXISTS assistant_usage_events (id INTEGER PRIMARY KEY, session_id, agent_id, initiator,
        created_at, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, time_to_first_token_ms);
      CREATE INDEX IF NOT EXISTS by_session ON assistant_usage_events (session_id, id)`);
    const { model, inputTokens, outputTokens, cacheReadTokens, timeToFirstTokenMs } = usage;
    database.prepare("INSERT INTO assistant_usage_events VALUES (NULL, ?, ?, 'agent', ?, ?, ?, ?, ?, 0, ?)")
      .run(this.id, agentId, timestamp, model, inputTokens, outputTokens, cacheReadTokens, timeToFirstTokenMs);
  }
}
