/** Plays a Claude Code session in a sandbox: its transcript rows, its hooks and its tools' effects. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";

export class ClaudeSession {
  constructor(sandbox, { id = randomUUID(), cwd = sandbox.repo, parent = null } = {}) {
    Object.assign(this, { sandbox, id, cwd, root: parent?.root ?? this });
    const project = join(sandbox.home, ".claude/projects/-repo");
    this.transcript = join(project, parent ? `${this.root.id}/subagents/agent-${id}.jsonl` : `${id}.jsonl`);
  }

  payload(fields = {}) {
    const { root, cwd } = this;
    const child = root === this ? {} : { agent_id: this.id, agent_type: "general-purpose" };
    return {
      session_id: root.id,
      transcript_path: root.transcript,
      cwd,
      prompt_id: root.promptId,
      ...child,
      ...fields,
    };
  }

  hook(event, fields, options) {
    return this.sandbox.hook("claude-code", event, this.payload({ hook_event_name: event, ...fields }), {
      cwd: this.cwd,
      ...options,
    });
  }

  row(type, message, fields = {}) {
    const row = {
      type,
      uuid: randomUUID(),
      timestamp: new Date().toISOString(),
      sessionId: this.root.id,
      message,
      ...fields,
    };
    this.sandbox.append(this.transcript, row);
    return this;
  }

  prompt(text) {
    const id = this.promptId = randomUUID();
    this.hook("UserPromptSubmit", { prompt: text });
    return this.row("user", { role: "user", content: text }, { promptId: id, turnPromptId: id, turnOrigin: "human" });
  }

  /** One model call. */
  call(input, output, { model = "claude-opus-5-6", text = "Working.", usage = {} } = {}) {
    const message = {
      id: `msg_${randomUUID()}`,
      role: "assistant",
      model,
      content: [{ type: "text", text }],
      usage: { input_tokens: input, output_tokens: output, ...usage },
    };
    return this.row("assistant", message, { requestId: `req_${randomUUID()}` });
  }

  /** Runs `effect` between a tool's two hooks. */
  tool(name, input, effect = () => {}) {
    const fields = { tool_name: name, tool_input: input, tool_use_id: `toolu_${randomUUID()}` };
    this.hook("PreToolUse", fields);
    effect();
    this.hook("PostToolUse", fields);
    return this;
  }

  write(path, content) {
    const file = join(this.cwd, path);
    return this.tool("Write", { file_path: file, content }, () => this.sandbox.write(file, content));
  }

  shell(command) {
    const options = { cwd: this.cwd, env: { CLAUDE_CODE_SESSION_ID: this.root.id } };
    return this.tool("Bash", { command }, () => this.sandbox.must("sh", ["-c", command], options));
  }

  /** Starts a subagent and gives it. */
  spawn(description, id = `a${randomUUID().replaceAll("-", "").slice(0, 16)}`) {
    const child = new ClaudeSession(this.sandbox, { id, cwd: this.cwd, parent: this });
    const toolUseId = `toolu_${randomUUID()}`;
    this.hook("PreToolUse", { tool_name: "Agent", tool_input: { description }, tool_use_id: toolUseId });
    child.hook("SubagentStart");
    const meta = {
      agentType: "general-purpose",
      description,
      toolUseId,
      parentAgentId: this.root === this ? undefined : this.id,
    };
    this.sandbox.write(child.transcript.replace(/\.jsonl$/, ".meta.json"), JSON.stringify(meta));
    return child;
  }

  stop() {
    this.hook(this.root === this ? "Stop" : "SubagentStop");
    return this;
  }

  /** A whole turn that writes one file. */
  turn(prompt, path, content = `${prompt}\n`) {
    return this.prompt(prompt).call(100, 10).write(path, content).call(200, 20).stop();
  }

  /** Its entry in `sessions --json`. */
  report() {
    return this.sandbox.json(["sessions", this.id]).sessions[0];
  }
}
