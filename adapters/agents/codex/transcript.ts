/** Reads Codex's transcripts. */
import { digest } from "../../../machines/digest.ts";
import type { Agent } from "../agent.ts";
import type { Edit } from "../facts.ts";
import { inclusiveTokens } from "../inclusive-tokens.ts";
import { type JsonlCursor, jsonlReader, type Line, typeOf } from "../jsonl-reader.ts";
import { addedLines } from "../patch-files.ts";
import { parseInput, timeOf, writtenLines } from "../payload.ts";
import { metaOf, pathAlias, threadsNear } from "./rollouts.ts";
import { changesSchema, itemSchema, metaSchema, type Row, rowSchema, usageRowSchema } from "./schemas.ts";
import { agentTool } from "./tools.ts";

interface Memo {
  /** Null until the first line is read. A forked subagent's lines before `firstOrdinal` are its parent's. */
  own: { isSubagent: boolean; firstOrdinal: number } | null;
  /** The latest subagents that the thread started. */
  subagents: string[];
  /** Calls that start or revive a subagent and have no result yet. */
  delegations: string[];
  /** The branch that the thread started on, for reports on sessions that no hook saw. */
  branch?: string | null;
}

const MAX_REMEMBERED = 200;

export const read = jsonlReader<Memo>({
  start: () => ({ own: null, subagents: [], delegations: [] }),
  // The end of `token_usage_record`, since a search stops at each text with the same first and last letter.
  callMarker: '_usage_record"',
  read(line) {
    if (line.callsOnly) return typeOf(line.row) === "token_usage_record" ? readUsage(line) : undefined;
    const row = parseInput(rowSchema, line.row, "line");
    if (line.memo.own && (row.ordinal ?? Infinity) < line.memo.own.firstOrdinal) return;
    // `token_count` repeats calls and carries a fork's inheritance. The other kinds are instructions and settings.
    if (row.type === "token_usage_record") readUsage(line);
    else if (row.type === "session_meta") readMeta(line);
    else if (row.type === "event_msg") readEvent(line, row);
    else if (row.type === "response_item") readDelegation(line, row);
  },
});

export const subagents: NonNullable<Agent["subagents"]> = ({ transcript }, cursor) =>
  threadsNear(transcript, (cursor as JsonlCursor<Memo> | null)?.memo.subagents ?? []);

function keep({ text, emit }: Line<Memo>): void {
  emit({ kind: "line", id: text, text });
}

function readMeta({ row, memo, emit }: Line<Memo>): void {
  if (memo.own) return;
  const meta = parseInput(metaSchema, row, "session_meta line");
  const { id, session_id, agent_path, parent_thread_id, forked_from_id, subagent_history_start_ordinal } = meta.payload;
  memo.own = { isSubagent: !!parent_thread_id, firstOrdinal: subagent_history_start_ordinal ?? 0 };
  if (forked_from_id && !parent_thread_id) emit({ kind: "fork", of: forked_from_id });
  if (session_id && agent_path) emit({ kind: "alias", id: pathAlias(session_id, agent_path) });
  emit({ kind: "line", id, text: JSON.stringify(meta) });
}

function readUsage(line: Line<Memo>): void {
  const { timestamp, ordinal, payload } = parseInput(usageRowSchema, line.row, "usage line");
  const { thread_id, response_id, model, usage } = payload;
  const owner = thread_id ?? line.thread.id;
  const tokens = inclusiveTokens({
    input: usage?.input_tokens,
    cacheRead: usage?.cached_input_tokens,
    cacheWrite: usage?.cache_write_input_tokens,
    output: usage?.output_tokens,
  });
  const key = `${owner}:${response_id || (ordinal ?? digest(line.text))}`;
  const call = { key, model: model ?? null, at: timeOf(timestamp) ?? 0, tokens, estimated: false, apiCalls: 1 };
  if (owner !== line.thread.id) return line.emit({ kind: "call", call, copy: "inherited" });
  const { memo, thread, callsOnly } = line;
  if (callsOnly && memo.branch === undefined) memo.branch = metaOf(thread.transcript!)?.git?.branch ?? null;
  line.emit({ kind: "call", call, branch: memo.branch });
  if (!callsOnly) keep(line);
}

function readEvent(line: Line<Memo>, row: Row): void {
  const { type, turn_id: turnKey, error } = row.payload;
  if (type === "item_completed") return readItem(line, row);
  if (!turnKey) return;
  // No hook tells that a subagent was put back to work, or that a turn died of an API error.
  if (type === "task_started" && line.memo.own?.isSubagent) {
    line.emit({ kind: "prompt", key: turnKey, text: null, at: timeOf(row.timestamp) });
    keep(line);
  } else if (type === "task_complete" || type === "turn_aborted") {
    keep(line);
    line.emit({ kind: "stop", turnKey, live: "unsaid", failed: type === "turn_aborted" || !!error, ifRunning: true });
  }
}

function readItem(line: Line<Memo>, { payload, timestamp }: Row): void {
  const { emit, memo } = line;
  const item = parseInput(itemSchema, payload.item, "completed item");
  if (item.type === "HookPrompt") return;
  const key = item.id ?? null;
  const at = timeOf(timestamp);
  if (item.type === "UserMessage") {
    const text = item.content.flatMap((part) => part.text ?? []).join("\n");
    emit({ kind: "prompt", key: payload.turn_id ?? key, text, at });
  }
  keep(line);
  // PostToolUse fires neither for a failed patch nor for a command that outlasts its call.
  if (item.type === "FileChange") {
    emit({ kind: "tool_end", tool: { key, edits: editsOf(item.changes) }, failed: item.status !== "completed", at });
  } else if (item.type === "CommandExecution") {
    // The time is rounded down, and the command's last write can be in the same millisecond.
    emit({ kind: "tool_end", tool: { key }, failed: false, at: at && at + 1 });
  }

  const started = item.kind === "started" && item.agent_thread_id
    ? [item.agent_thread_id]
    : item.type === "CollabAgentToolCall" && item.tool === "spawn_agent" && item.receiver_thread_ids;
  for (const id of started || []) {
    memo.subagents = [...memo.subagents, id].slice(-MAX_REMEMBERED);
    memo.delegations = memo.delegations.filter((call) => call !== key);
    const description = item.prompt?.trim().replace(/\n[^]*/, "").slice(0, 200);
    emit({ kind: "task", about: { id, transcript: null, spawnKey: key, description } });
  }
}

function editsOf(changes: unknown): Edit[] {
  return Object.entries(parseInput(changesSchema, changes, "file change")).flatMap(([path, change]) => {
    const wrote = writtenLines(change.type === "add" ? change.content : addedLines(change.unified_diff ?? ""));
    return change.move_path ? [{ path }, { path: change.move_path, wrote }] : [{ path, wrote }];
  });
}

/** Completed items tell of every other tool. What was asked of a subagent, and a refusal, are only here. */
function readDelegation(line: Line<Memo>, { payload: { type, name, call_id, output } }: Row): void {
  const { memo } = line;
  if (type === "agent_message") return keep(line);
  if (!call_id) return;
  if (type === "function_call" && ["spawn", "revive"].includes(agentTool(name ?? "") ?? "")) {
    memo.delegations = [...memo.delegations, call_id].slice(-MAX_REMEMBERED);
    keep(line);
  } else if (type === "function_call_output" && memo.delegations.includes(call_id)) {
    memo.delegations = memo.delegations.filter((call) => call !== call_id);
    keep(line);
    // Success is answered with JSON or with nothing, and a failure in words.
    const failed = typeof output === "string" && /^[^{]/.test(output);
    if (failed) line.emit({ kind: "tool_end", tool: { key: call_id }, failed });
  }
}
