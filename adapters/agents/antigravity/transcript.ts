/** Reads Antigravity's `transcript_full.jsonl`. */
import type { Call } from "../../../machines/usage.ts";
import type { Edit } from "../facts.ts";
import { jsonlReader, type Line } from "../jsonl-reader.ts";
import { parseInput, timeOf } from "../payload.ts";
import { isConversationId } from "./brain.ts";
import { type Step, stepSchema, type ToolCall } from "./schemas.ts";
import { createdIds, followStep, promptText, sendersOf } from "./steps.ts";
import { editKey, effectOf, spawnDigest, textArgument } from "./tools.ts";

/** What is remembered of a tool call until its result comes. It is stored, so it holds none of the call's text. */
interface OpenCall {
  edits?: Edit[];
  /** Its `spawnDigest`, where it starts subagents. */
  spawn?: number;
  recipient?: string;
}

export interface Memo {
  open: OpenCall[];
  /** The conversations that this one says it created. */
  created: string[];
  /** No model call has followed the last prompt. Steps that other hooks inject do not count. */
  endsWithPrompt: boolean;
}

export const read = jsonlReader<Memo>({
  start: () => ({ open: [], created: [], endsWithPrompt: false }),
  callMarker: '"PLANNER_RESPONSE"',
  read(line) {
    const step = parseInput(stepSchema, line.row, "step");
    const key = `${step.step_index}:${step.created_at ?? ""}`;
    if (step.type === "PLANNER_RESPONSE") line.emit({ kind: "call", call: callOf(step, `${line.thread.id}:${key}`) });
    if (line.callsOnly) return;
    readLifecycle(line, step, key);
    // A step is written again as it grows, and each version is kept.
    const version = [step.type, step.status, step.content?.length, step.input_tokens, step.output_tokens];
    line.emit({ kind: "line", id: `${key}:${version}`, text: line.text });
  },
});

function readLifecycle({ memo, emit }: Line<Memo>, step: Step, key: string): void {
  const at = timeOf(step.created_at);
  if (step.type === "USER_INPUT") emit({ kind: "prompt", key, text: promptText(step.content), at });
  if (step.type === "USER_INPUT" || step.type === "PLANNER_RESPONSE") memo.endsWithPrompt = step.type === "USER_INPUT";
  sendersOf(step).forEach((from, index) => emit({ kind: "report", key: `${key}:${index}`, from, at }));

  const call = followStep(step, memo.open, openCallOf);
  const failed = step.status === "ERROR";
  if (call?.spawn !== undefined) {
    memo.created.push(...createdIds(step).filter(isConversationId));
    // A spawn that the person or another hook denied fires no hook afterwards.
    if (failed) emit({ kind: "tool_end", tool: { key: `${step.step_index}:${call.spawn}` }, failed, at });
  }
  if (failed) return;
  if (call?.recipient) emit({ kind: "sent", key, to: call.recipient, at });
  if (call?.edits) {
    emit({
      kind: "tool_end",
      tool: { key: editKey(step.step_index, call.edits), edits: call.edits },
      failed: false,
      at,
    });
  }
}

function openCallOf(call: ToolCall): OpenCall {
  if (call.name === "invoke_subagent") return { spawn: spawnDigest(call) };
  if (call.name !== "send_message") return { edits: effectOf(call).edits };
  const recipient = textArgument(call.args, "Recipient");
  return recipient && isConversationId(recipient) ? { recipient } : {};
}

function callOf(step: Step, key: string): Call {
  const known = typeof (step.input_tokens ?? step.output_tokens) === "number";
  const tokens = {
    input: step.input_tokens ?? 0,
    cacheRead: step.cache_read_tokens ?? 0,
    cacheWrite: step.cache_write_tokens ?? 0,
    cacheWrite1h: 0,
    output: step.output_tokens ?? 0,
  };
  const at = timeOf(step.created_at) ?? 0;
  return { key, model: step.model ?? null, at, tokens: known ? tokens : null, estimated: false, apiCalls: 1 };
}
