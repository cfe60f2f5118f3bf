/** A scripted Gemini CLI session: it writes transcripts and fires hooks in the order that the real one does. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";

const NO_GIT_HOOKS = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.hooksPath", GIT_CONFIG_VALUE_0: "" };

export class GeminiSession {
  /** With `parent` it is a subagent, whose hooks carry the parent's ids, and `task` is its first message. */
  constructor(sandbox, { parent, task } = {}) {
    Object.assign(this, { sandbox, id: randomUUID(), root: parent ?? this });
    const name = parent ? `${parent.id}/${this.id}` : `session-2027-01-02T10-00-${this.id.slice(0, 8)}`;
    this.transcript = join(sandbox.home, ".gemini/tmp/repo/chats", `${name}.jsonl`);
    sandbox.append(this.transcript, { sessionId: this.id, kind: parent ? "subagent" : "main" });
    this.log({ type: "user", content: [{ text: task ?? "<session_context>The folder's files</session_context>" }] });
  }

  log(fields) {
    const message = { id: randomUUID(), timestamp: new Date().toISOString(), ...fields };
    this.sandbox.append(this.transcript, message, { $set: { lastUpdated: message.timestamp } });
    return message;
  }

  hook(event, fields) {
    const { id: session_id, transcript: transcript_path } = this.root;
    const base = { session_id, transcript_path, cwd: this.sandbox.repo, timestamp: new Date().toISOString() };
    return this.sandbox.hook("gemini-cli", event, { ...base, ...fields });
  }

  prompt(prompt) {
    this.hook("BeforeAgent", { prompt });
    this.log({ type: "user", content: [{ text: prompt }] });
    return this;
  }

  /** One model call of 100 tokens in and 10 out. */
  answer(content) {
    const tokens = { input: 100, output: 7, cached: 0, thoughts: 3, tool: 0, total: 110 };
    return this.log({ type: "gemini", content, thoughts: [], tokens, model: "gemini-2.5-pro" });
  }

  /** A model call that asks for tools, each `[name, args]`. Gives a function that logs their outcome. */
  ask(...calls) {
    const message = this.answer("");
    const toolCalls = calls.map(([name, args]) => ({ id: randomUUID(), name, args, status: "scheduled" }));
    this.log({ ...message, toolCalls });
    return (outcome) => {
      const result = [{ functionResponse: { response: { output: "It worked" } } }];
      const timestamp = new Date().toISOString();
      this.log({
        ...message,
        toolCalls: toolCalls.map((it) => ({ ...it, status: "success", timestamp, result, ...outcome })),
      });
      this.log({ type: "user", content: result });
    };
  }

  before(tool_name, tool_input) {
    return this.hook("BeforeTool", { tool_name, tool_input });
  }

  use(tool_name, tool_input, work = () => {}) {
    const finish = this.ask([tool_name, tool_input]);
    this.before(tool_name, tool_input);
    work();
    this.hook("AfterTool", { tool_name, tool_input, tool_response: {} });
    finish();
    return this;
  }

  write(file_path, content) {
    return this.use("write_file", { file_path, content }, () => this.sandbox.write(file_path, content));
  }

  /** Runs a command without git's hooks and without Gemini CLI's. */
  run(command) {
    this.sandbox.must("sh", ["-c", command], { env: NO_GIT_HOOKS });
  }

  shell(command) {
    return this.use("run_shell_command", { command }, () => this.run(command));
  }

  stop() {
    this.answer("Done.");
    this.hook("AfterAgent");
    return this;
  }
}
