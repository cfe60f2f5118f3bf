/** Reads Gemini CLI's transcripts. `$patch` and `$rewindTo` are passed over: what they remove was still paid for. */
import type { Tokens } from "../../../machines/usage.ts";
import { jsonlReader, type Line } from "../jsonl-reader.ts";
import { parseInput, timeOf } from "../payload.ts";
import { isOver, textsOf, type ToolCall } from "./message.ts";
import { type ChatMessage, messageSchema } from "./schemas.ts";
import { parentIdOf, subagentOf } from "./subagents.ts";
import { delegationOf, parseToolInput, SPAWN_TOOL, toolOf } from "./tools.ts";

/** What Gemini CLI sends in the user's name. */
const INJECTED =
  /^\s*(<(session_context|hook_context|state_snapshot|scratchpad)>|(System: )?Please continue\.$|System: Potential loop|Here is (a summary of changes in )?the user's editor context)/;

export const read = jsonlReader<null>({
  start: () => null,
  callMarker: 'gemini"',
  read(line) {
    const { row } = line;
    const type = typeof row === "object" && row !== null && "type" in row ? row.type : null;
    if (type === "gemini") readAnswer(line, parseInput(messageSchema, row, "gemini message"));
    else if (type === "user" && !line.callsOnly) readUser(line, parseInput(messageSchema, row, "user message"));
  },
});

/** Tool results come as user messages too. They have no text, and are kept with their calls. */
function readUser({ emit, thread }: Line<null>, { id, type, timestamp, ...message }: ChatMessage): void {
  const content = textsOf(message.displayContent ?? message.content).filter((text) => !INJECTED.test(text)).join("");
  if (!content) return;
  if (!parentIdOf(thread.transcript!)) emit({ kind: "prompt", key: id, text: content, at: timeOf(timestamp) });
  emit({ kind: "line", id, text: JSON.stringify({ id, type, timestamp, content }) });
}

function readAnswer(line: Line<null>, message: ChatMessage): void {
  const { id, type, timestamp, model = null, content, thoughts, toolCalls } = message;
  const tokens = tokensOf(message);
  // Gemini CLI makes up some answers itself, which name no model, and may file tool calls under a message of their own.
  if (tokens || model && !toolCalls) {
    line.emit({
      kind: "call",
      call: { key: id, model, at: timeOf(timestamp) ?? 0, tokens, estimated: false, apiCalls: 1 },
    });
  }
  if (line.callsOnly) return;
  // A message is kept as it first appears, and each of its tool calls as an update, once it has its outcome.
  if (model || tokens) {
    const text = JSON.stringify({ id, type, timestamp, model, content, thoughts, tokens: message.tokens });
    line.emit({ kind: "line", id, text });
  }
  for (const call of toolCalls ?? []) if (isOver(call)) readToolCall(line, id, call);
}

/** `input` includes what was cached, and `output` leaves out the thoughts. */
function tokensOf({ tokens }: ChatMessage): Tokens | null {
  if (typeof (tokens?.input ?? tokens?.output) !== "number" || !tokens) return null;
  const cacheRead = tokens.cached ?? 0;
  return {
    input: Math.max((tokens.input ?? 0) - cacheRead, 0) + (tokens.tool ?? 0),
    cacheRead,
    cacheWrite: 0,
    cacheWrite1h: 0,
    output: (tokens.output ?? 0) + (tokens.thoughts ?? 0),
  };
}

function readToolCall({ emit, thread }: Line<null>, messageId: string, call: ToolCall): void {
  const { id, name, args, status, timestamp, resultDisplay: shown, agentId } = call;
  const text = JSON.stringify({ id: messageId, type: "gemini", toolCalls: [{ ...call, resultDisplay: undefined }] });
  emit({ kind: "line", id: `${messageId}:${id}`, text });

  const input = parseToolInput(args);
  if (name === SPAWN_TOOL && agentId) {
    const child = subagentOf({ id: thread.id, transcript: thread.transcript! }, agentId);
    const about = { ...child, ...delegationOf(id, input) };
    // Subagents that hand in the same words at the same time are taken for one by their hooks.
    const reachedGoal = JSON.stringify(call.result ?? "").includes("Termination Reason: GOAL");
    emit(reachedGoal ? { kind: "stop", live: "nothing", ifRunning: true, about } : { kind: "task", about });
    emit({ kind: "tasks_over", ids: [agentId] });
  }
  // The argument may be relative to a folder that only a hook would have named.
  const written = typeof shown === "object" && shown !== null && "filePath" in shown ? shown.filePath : null;
  const { edits } = toolOf(id, name, typeof written === "string" ? { ...input, file_path: written } : input);
  const failed = status !== "success";
  if (edits || failed) emit({ kind: "tool_end", tool: { key: id, edits }, failed, at: timeOf(timestamp) });
}
