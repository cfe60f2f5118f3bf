import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { HookCall } from "../project.ts";
import { appendRows, editedFile, PROMPT, type Session } from "./turn-parts.ts";

/** A turn that rewrites one file. */
export function turn({ repo, home, id }: Session): HookCall[] {
  const transcript = join(home, ".cursor/projects/repo/agent-transcripts", id, `${id}.jsonl`);
  const common = {
    conversation_id: id,
    generation_id: randomUUID(),
    model: "claude-opus-5-6",
    workspace_roots: [repo],
    transcript_path: transcript,
  };
  const hook = (event: string, fields: object, before?: () => void) => ({
    event,
    payload: { ...common, ...fields },
    before,
  });
  const line = (role: string, block: object) => ({ role, message: { content: [block] } });
  const { path, content, write } = editedFile(repo);
  const call = { tool_name: "Write", tool_use_id: randomUUID(), tool_input: { file_path: path, content } };
  const tokens = { input_tokens: 60_000, output_tokens: 700, cache_read_tokens: 56_000, cache_write_tokens: 780 };
  return [
    hook("beforeSubmitPrompt", { prompt: PROMPT }),
    hook("preToolUse", call, () =>
      appendRows(
        transcript,
        line("user", { type: "text", text: `<user_query>\n${PROMPT}\n</user_query>` }),
        line("assistant", { type: "tool_use", name: "Write", input: { path, contents: content } }),
      )),
    hook("afterFileEdit", { file_path: path, edits: [{ old_string: "", new_string: content }] }, write),
    hook("postToolUse", call),
    hook(
      "stop",
      { status: "completed", ...tokens },
      () =>
        appendRows(transcript, line("assistant", { type: "text", text: "Done. ".repeat(60) }), { type: "turn_ended" }),
    ),
  ];
}
