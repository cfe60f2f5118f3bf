/** The payloads and transcript lines of a Codex thread, for tests and benchmarks. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";

export class CodexThread {
  turnId = randomUUID();

  /** `day` is the folder that its transcript is in. */
  constructor({ repo, home, id = randomUUID(), parent = null, day = "2027/01/02" }) {
    Object.assign(this, { repo, id, parent, root: parent?.root ?? id });
    this.transcript = join(home, ".codex/sessions", day, `rollout-2027-01-02T10-00-00-${id}.jsonl`);
  }

  payload(fields = {}) {
    return {
      session_id: this.root,
      turn_id: this.turnId,
      transcript_path: this.transcript,
      cwd: this.repo,
      model: "gpt-6.2-sol",
      ...this.parent && { agent_id: this.id, agent_type: "default" },
      ...fields,
    };
  }

  line(type, payload) {
    return { timestamp: new Date().toISOString(), type, payload };
  }

  meta(fields = {}) {
    const { id, root: session_id, repo: cwd, parent } = this;
    const base_instructions = { text: "You are a coding agent. ".repeat(1000) };
    return this.line("session_meta", {
      session_id,
      id,
      parent_thread_id: parent?.id,
      cwd,
      base_instructions,
      ...fields,
    });
  }

  event(type, fields = {}) {
    return this.line("event_msg", { type, turn_id: this.turnId, ...fields });
  }

  item(type, fields = {}) {
    return this.event("item_completed", { item: { type, id: randomUUID(), ...fields } });
  }

  prompt(text) {
    return this.item("UserMessage", { content: [{ type: "text", text }] });
  }

  call(usage = { input_tokens: 1200, cached_input_tokens: 200, output_tokens: 50 }) {
    const ids = { thread_id: this.id, turn_id: this.turnId, response_id: `resp_${randomUUID()}` };
    return this.line("token_usage_record", { ...ids, model: "gpt-6.2-sol", usage });
  }
}
