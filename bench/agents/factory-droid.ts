import { randomUUID } from "node:crypto";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HookCall } from "../project.ts";
import { appendRows, editedFile, PROMPT, type Session } from "./turn-parts.ts";

/** A turn that rewrites one file. */
export function turn({ repo, home, id }: Session): HookCall[] {
  const transcript = join(home, ".factory/sessions/-repo", `${id}.jsonl`);
  const hook = (event: string, fields: object, before?: () => void) => ({
    event,
    payload: { session_id: id, transcript_path: transcript, cwd: repo, ...fields },
    before,
  });
  const say = (role: string, block: object) => {
    if (!existsSync(transcript)) appendRows(transcript, { type: "session_start", id, cwd: repo });
    const message = { role, content: [block] };
    appendRows(transcript, { type: "message", id: randomUUID(), timestamp: new Date().toISOString(), message });
    if (role !== "assistant") return;
    // The transcript's size is a total that only rises.
    const { size } = statSync(transcript);
    const tokenUsage = { inputTokens: size, outputTokens: size >> 2, cacheReadTokens: size * 8 };
    writeFileSync(
      transcript.replace(/jsonl$/, "settings.json"),
      JSON.stringify({ model: "claude-opus-5-6", tokenUsage }),
    );
  };
  const { path, content, write } = editedFile(repo);
  const call = { tool_name: "Create", tool_use_id: randomUUID(), tool_input: { file_path: path, content } };
  return [
    hook("UserPromptSubmit", { prompt: PROMPT }),
    hook("PreToolUse", call, () => {
      say("user", { type: "text", text: PROMPT });
      say("assistant", { type: "tool_use", id: call.tool_use_id, name: "Create", input: call.tool_input });
    }),
    hook("PostToolUse", call, write),
    hook("Stop", {}, () => {
      say("user", { type: "tool_result", tool_use_id: call.tool_use_id, content: "Created" });
      say("assistant", { type: "text", text: "Done. ".repeat(60) });
    }),
  ];
}
