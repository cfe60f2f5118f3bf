import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HookCall } from "../project.ts";
import { appendRows, editedFile, PROMPT as prompt, type Session } from "./turn-parts.ts";

const SOURCE = Array.from({ length: 100 }, (_, line) => `export const value${line} = compute(${line}, "text");\n`).join(
  "",
);

/** The transcript of a session, or of one of its subagents. */
export function transcriptOf({ home, id }: Session, child?: string): string {
  return join(home, ".claude/projects/-repo", child ? `${id}/subagents/agent-${child}.jsonl` : `${id}.jsonl`);
}

function append(file: string, rows: object[], at = Date.now()): void {
  const stamp = () => ({ uuid: randomUUID(), timestamp: new Date(at).toISOString() });
  appendRows(file, ...rows.map((row) => ({ ...row, ...stamp() })));
}

/** Appends a model call, and a tool's output of this many lines of source. */
export function appendCall(file: string, outputCopies = 1, at?: number): void {
  const usage = {
    input_tokens: 12,
    output_tokens: 340,
    cache_read_input_tokens: 56_000,
    cache_creation_input_tokens: 780,
  };
  const message = {
    id: `msg_${randomUUID()}`,
    model: "claude-opus-5-6",
    content: [{ type: "text", text: "Done. ".repeat(60) }],
    usage,
  };
  const result = { type: "tool_result", tool_use_id: randomUUID(), content: SOURCE.repeat(outputCopies) };
  append(file, [
    { type: "assistant", requestId: randomUUID(), message },
    { type: "user", message: { content: [result] } },
  ], at);
}

/** A hook of the session, or with `child` of a subagent. */
export function hook(session: Session, event: string, fields: object = {}, child?: string): HookCall {
  const who = child ? { agent_id: child, agent_type: "general-purpose" } : {};
  return {
    event,
    payload: { session_id: session.id, transcript_path: transcriptOf(session), cwd: session.repo, ...who, ...fields },
  };
}

/** A turn that rewrites one file, with an edit tool or with a shell command. */
export function turn(session: Session, how: "edit" | "shell" = "edit"): HookCall[] {
  const transcript = transcriptOf(session);
  const prompt_id = randomUUID();
  const { path: file_path, content, write } = editedFile(session.repo);
  const tool = how === "edit"
    ? { tool_name: "Write", tool_input: { file_path, content } }
    : { tool_name: "Bash", tool_input: { command: "./generate" } };
  const call = { prompt_id, tool_use_id: randomUUID(), ...tool };
  const beforeTool = () => {
    append(transcript, [{ type: "user", promptId: prompt_id, turnPromptId: prompt_id, message: { content: prompt } }]);
    appendCall(transcript);
  };
  return [
    hook(session, "UserPromptSubmit", { prompt_id, prompt }),
    { ...hook(session, "PreToolUse", call), before: beforeTool },
    { ...hook(session, "PostToolUse", call), before: write },
    { ...hook(session, "Stop", { prompt_id, background_tasks: [] }), before: () => appendCall(transcript) },
  ];
}

/** Starts a subagent that makes this many calls. */
export function startChild(session: Session, child: string, calls: number): HookCall[] {
  const transcript = transcriptOf(session, child);
  const toolUseId = randomUUID();
  const before = () => {
    for (let call = 0; call < calls; call++) appendCall(transcript);
    writeFileSync(
      transcript.replace(/\.jsonl$/, ".meta.json"),
      JSON.stringify({ agentType: "general-purpose", description: "Help", toolUseId }),
    );
  };
  return [
    {
      ...hook(session, "PreToolUse", { tool_name: "Agent", tool_use_id: toolUseId, tool_input: {} }),
      label: "spawn",
    },
    hook(session, "SubagentStart", {}, child),
    {
      ...hook(session, "PreToolUse", { tool_name: "Read", tool_use_id: randomUUID() }, child),
      before,
      label: "subagent's tool",
    },
  ];
}
