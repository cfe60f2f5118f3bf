import { join } from "node:path";
import type { HookCall } from "../project.ts";
import { appendRows, editedFile, PROMPT, type Session } from "./turn-parts.ts";

/** Step indexes only have to rise, so all conversations share them. */
let nextIndex = 0;

/** A turn that rewrites one file, and the title snapshot that follows it. */
export function turn({ repo, home, id }: Session): HookCall[] {
  const transcript = join(home, ".gemini/antigravity-cli/brain", id, ".system_generated/logs/transcript_full.jsonl");
  const common = { conversationId: id, transcriptPath: transcript, cwd: repo, modelName: "gemini-3.8-flash-low" };
  const hook = (event: string, fields: object, before?: () => void) => ({
    event,
    payload: { ...common, lastUserInput: PROMPT, ...fields },
    before,
  });
  const first = (nextIndex += 4) - 4;
  const step = (offset: number, type: string, fields: object) =>
    appendRows(transcript, { step_index: first + offset, type, created_at: new Date().toISOString(), ...fields });
  const tokens = { input_tokens: 2100, cache_read_tokens: 56_000, output_tokens: 340 };
  const { path, content, write } = editedFile(repo);
  const toolCall = { name: "write_file", args: { Path: path, Content: content } };
  const call = { toolCall, stepIdx: first + 2 };
  const context_window = {
    total_input_tokens: 60_000,
    total_output_tokens: nextIndex * 170,
    current_usage: { input_tokens: 2100 + first, cache_read_input_tokens: 56_000, output_tokens: 340 },
  };
  return [
    hook(
      "PreInvocation",
      { invocationNum: 0, initialNumSteps: first + 1 },
      () => step(0, "USER_INPUT", { content: `<USER_REQUEST>\n${PROMPT}\n</USER_REQUEST>` }),
    ),
    hook("PreToolUse", call, () => step(1, "PLANNER_RESPONSE", { ...tokens, tool_calls: [toolCall] })),
    hook("PostToolUse", call, () => {
      write();
      step(2, "GENERIC", { content: "Created" });
    }),
    hook("Stop", { fullyIdle: true }, () => step(3, "PLANNER_RESPONSE", { ...tokens, content: "Done. ".repeat(60) })),
    { event: "title", payload: { conversation_id: id, agent_state: "idle", context_window } },
  ];
}
