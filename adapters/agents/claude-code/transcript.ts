/** Reads Claude Code's transcripts, in today's format and those of 2.0 and early 2.1. */
import { digest } from "../../../machines/digest.ts";
import { areCounts, type Call, type Tokens } from "../../../machines/usage.ts";
import type { Edit, FactOf } from "../facts.ts";
import { jsonlReader, type Line, typeOf } from "../jsonl-reader.ts";
import { takeOpenCall } from "../open-calls.ts";
import { parseInput, timeOf } from "../payload.ts";
import { abridge } from "./abridge.ts";
import {
  type CallRow,
  callRowSchema,
  costStateSchema,
  progressSchema,
  type Row,
  rowSchema,
  type UsageFields,
} from "./schemas.ts";
import { isSubagentTranscript } from "./subagents.ts";
import { EDIT_TOOLS, parseToolInput, reportingTask, toolOf } from "./tools.ts";

interface Memo {
  /** Edits that were asked for and have no result yet, by tool call. */
  edits: Record<string, Edit[]>;
  /** This build marks the row that starts a turn, so no other row is a prompt. */
  marksTurns: boolean;
}

/** Rows that old builds wrote as the user's, though nobody typed them as a prompt. */
const NOT_A_PROMPT = /^\s*(<(command-name|local-command|bash-|system-reminder)|\[Request interrupted)/;

export const read = jsonlReader<Memo>({
  start: () => ({ edits: {}, marksTurns: false }),
  // Without its opening quote, which is everywhere in JSON and would slow the search.
  callMarker: 'usage":',
  abridge,
  read(line) {
    const { row } = line;
    const type = typeOf(row);
    // Every other kind of row is bookkeeping, or the system prompt, which is not ours to keep.
    if (type === "assistant" && line.callsOnly) readCall(line, parseInput(callRowSchema, row, "assistant row"));
    else if (type === "assistant") readAssistant(line, parseInput(rowSchema, row, "assistant row"));
    else if (type === "progress") readProgress(line);
    else if (line.callsOnly) return;
    else if (type === "user") readUser(line, parseInput(rowSchema, row, "user row"));
    else if (type === "cost-state") readCostState(line);
    else if (type === "system" && line.text.includes('"compact_boundary"')) keep(line, null);
  },
});

function keep({ text, emit }: Line<Memo>, uuid: string | null | undefined): void {
  emit({ kind: "line", id: uuid ?? text, text });
}

function readCall(line: Line<Memo>, row: CallRow): void {
  const call = callOf(row);
  if (call) line.emit({ kind: "call", call, copy: copyKind(line, row), branch: row.gitBranch });
}

function readAssistant(line: Line<Memo>, row: Row): void {
  readCall(line, row);
  const copy = copyKind(line, row);
  if (copy === "inherited") return line.emit({ kind: "fork", of: row.requestSessionId! });
  keep(line, row.uuid);
  if (copy || typeof row.message.content === "string") return;
  for (const { type, id, name, input } of row.message.content) {
    if (type !== "tool_use" || !id || !name || !EDIT_TOOLS.includes(name)) continue;
    line.memo.edits[id] = toolOf(id, name, parseToolInput(input)).edits ?? [];
  }
}

function copyKind({ thread }: Line<Memo>, row: CallRow): FactOf<"call">["copy"] {
  if (row.requestSessionId && row.requestSessionId !== row.sessionId) return "inherited";
  const namesAnother = row.sessionId && row.sessionId !== thread.id && !isSubagentTranscript(thread.transcript);
  return namesAnother ? "suspected" : undefined;
}

/** The key of the call in an assistant row, or null for any other row. */
export function callKey(row: unknown): string | null {
  const { data } = callRowSchema.safeParse(row);
  return (data?.message.usage && callOf(data)?.key) ?? null;
}

function callOf({ message, requestId, uuid, timestamp }: CallRow): Call | null {
  const id = message.id ?? uuid;
  if (!id || message.model === "<synthetic>") return null;
  return {
    key: `${id}:${requestId ?? ""}`,
    // Fast mode has prices of its own, and so counts as another model.
    model: message.model && message.usage?.speed === "fast" ? `${message.model}-fast` : message.model ?? null,
    at: timeOf(timestamp) ?? 0,
    tokens: message.usage ? tokensOf(message.usage) : null,
    estimated: false,
    apiCalls: 1,
  };
}

function tokensOf(usage: UsageFields): Tokens | null {
  if (typeof (usage.input_tokens ?? usage.output_tokens) !== "number") return null;
  const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const untiered = (usage.cache_creation_input_tokens ?? 0) - cacheWrite1h;
  const tokens = {
    input: usage.input_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: Math.max(untiered, usage.cache_creation?.ephemeral_5m_input_tokens ?? 0),
    cacheWrite1h,
    output: usage.output_tokens ?? 0,
  };
  return areCounts(tokens) ? tokens : null;
}

function readUser(line: Line<Memo>, row: Row): void {
  const { memo, emit } = line;
  const at = timeOf(row.timestamp);
  const { content } = row.message;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  memo.marksTurns ||= !!row.turnPromptId;
  // A fork repeats its source's rows, either marked or under the id of the fork's own first prompt.
  if (row.forkedFrom || row.turnPromptId && row.promptId && row.turnPromptId !== row.promptId) return;

  const results = typeof content === "string" ? [] : content.filter(({ type }) => type === "tool_result");
  const text = blocks.flatMap((block) => block.text ?? []).join("\n");
  if (results.length === 0 && startsTurn(line, row, text)) {
    const key = row.turnPromptId ?? row.promptId ?? null;
    const from = reportingTask(text);
    if (from === undefined && row.turnOrigin !== "task_notification") {
      emit({ kind: "prompt", key, lineKey: key ?? row.uuid ?? `${row.timestamp}:${digest(text)}`, text, at });
    } else emit({ kind: "report", key: key ?? row.uuid ?? null, from: from ?? null, turnKey: key, at });
  }
  keep(line, row.uuid);
  for (const { tool_use_id: key, is_error } of results) {
    if (!key) continue;
    const edits = takeOpenCall(memo.edits, key);
    if (edits || is_error) emit({ kind: "tool_end", tool: { key, edits }, failed: !!is_error, at });
  }
}

function startsTurn(line: Line<Memo>, row: Row, text: string): boolean {
  if (row.isSidechain || row.isCompactSummary || isSubagentTranscript(line.thread.transcript) || copyKind(line, row)) {
    return false;
  }
  if (line.memo.marksTurns) return !!row.turnPromptId;
  return !row.isMeta && !NOT_A_PROMPT.test(text);
}

/** Old builds relay a subagent's rows through its parent's file, and may write them nowhere else. */
function readProgress({ row, emit, callsOnly }: Line<Memo>): void {
  const { data } = progressSchema.safeParse(row).data ?? {};
  const call = data?.message.message.usage && callOf(data.message);
  if (!call) return;
  const about = data.agentId ? { id: data.agentId, transcript: null } : undefined;
  emit({ kind: "call", call, copy: "suspected", about });
  if (callsOnly) return;
  // Only the call is kept: the row may repeat the subagent's whole conversation.
  const text = JSON.stringify({ type: "progress", data });
  emit({ kind: "line", id: text, text });
}

function readCostState({ row, emit }: Line<Memo>): void {
  const { totalCostUSD, startTime } = parseInput(costStateSchema, row, "cost-state row");
  emit({ kind: "cost", usd: totalCostUSD, since: startTime ?? null });
}
