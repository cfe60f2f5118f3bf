/** Reads Copilot CLI's transcripts. A subagent's lines are in its root's file, marked with its id. */
import type { Edit, Fact } from "../facts.ts";
import { firstRow } from "../file-ends.ts";
import { jsonlReader, type Line, typeOf } from "../jsonl-reader.ts";
import { takeOpenCall } from "../open-calls.ts";
import { parseInput, timeOf } from "../payload.ts";
import { callOf, sharedKey } from "./calls.ts";
import {
  firstRowSchema,
  messageSchema,
  resultSchema,
  type Row,
  rowSchema,
  startSchema,
  usageSchema,
} from "./schemas.ts";
import { EDIT_TOOLS, editsOf, isNotification, parseArguments, taskKey } from "./tools.ts";

interface Memo {
  /** The id of the latest prompt. */
  turnKey: string | null;
  /** Edits that were asked for and have no result yet, by tool call. */
  edits: Record<string, Edit[]>;
  /** The keys by which the budget knows the `task` calls that have no result yet, by tool call. */
  tasks: Record<string, string>;
  /** The keys of the latest calls, each with its line's own key. */
  recentCalls: [shared: string, own: string][];
  /** The branch that the session started on, for reports on sessions that no hook saw. */
  branch?: string | null;
}

/** How many calls back one with the same figures and the same wait is looked for. */
const TWIN_REACH = 16;

/** A line whose facts are about the session or subagent that wrote it. */
type Entry = Line<Memo> & { row: Row };

/** Every other kind of line is bookkeeping, or the system prompt, which is not ours to keep. */
const READERS = new Map<unknown, (entry: Entry) => void>([
  ["session.usage_record", (entry) => readCall(entry, "usage")],
  ["session.compaction_complete", (entry) => readCall(entry, "compactionTokensUsed")],
  ["user.message", readPrompt],
  ["assistant.message", readReply],
  ["tool.execution_complete", readResult],
  ["subagent.started", readStart],
  ["system.notification", (entry) => keep(entry, { content: entry.row.data.content })],
  ["subagent.failed", readFailure],
  ["session.error", readFailure],
  ["abort", readFailure],
]);

export const readTranscript = jsonlReader<Memo>({
  start: () => ({ turnKey: null, edits: {}, tasks: {}, recentCalls: [] }),
  callMarker: "inputTokens",
  read(line) {
    const reader = READERS.get(typeOf(line.row));
    if (!reader) return;
    const row = parseInput(rowSchema, line.row, "line");
    const about = row.agentId ? { id: row.agentId, transcript: null } : undefined;
    const emit = (fact: Fact) => {
      if (!line.callsOnly || fact.kind === "call") line.emit({ about, at: timeOf(row.timestamp), ...fact });
    };
    reader({ ...line, row, emit });
  },
});

/** Keeps the line with `data` only, which leaves out telemetry and what Copilot added to a prompt. */
function keep({ row, text, emit, callsOnly }: Entry, data: object): void {
  if (!callsOnly) emit({ kind: "line", id: row.id ?? text, text: JSON.stringify({ ...row, data }) });
}

function readCall(entry: Entry, field: string): void {
  const { row: { id, data, agentId, timestamp }, thread, memo, emit } = entry;
  if (!data[field]) return;
  const usage = parseInput(usageSchema, data[field], "usage line");
  const { sourceSessionId: source, sequence = null } = usage.accounting ?? {};
  // The lines that a fork copied name their source.
  const owner = agentId ?? source ?? thread.id;
  const ownKey = source && sequence !== null
    ? `${source}:${sequence}`
    : id ?? `${owner}:${timestamp}:${usage.inputTokens}:${usage.outputTokens}`;
  const call = callOf(sharedKey(owner, usage) ?? ownKey, timeOf(timestamp) ?? 0, usage);
  // With a coarse clock, two calls can have the same figures and the same wait.
  const twin = memo.recentCalls.find(([shared]) => shared === call.key);
  if (!twin) memo.recentCalls = [...memo.recentCalls.slice(1 - TWIN_REACH), [call.key, ownKey]];
  else if (twin[1] !== ownKey) call.key = ownKey;
  if (entry.callsOnly && memo.branch === undefined) memo.branch = startingBranch(thread.transcript!);
  emit({ kind: "call", call, branch: memo.branch, copy: agentId || owner === thread.id ? undefined : "suspected" });
  // A subagent's commands get this id as COPILOT_AGENT_SESSION_ID.
  if (agentId && source) emit({ kind: "alias", id: source });
  keep(entry, { [field]: usage, summaryContent: data.summaryContent });
}

function startingBranch(transcript: string): string | null {
  return firstRowSchema.safeParse(firstRow(transcript)).data?.data.context.branch ?? null;
}

function readPrompt(entry: Entry): void {
  const { row, memo, emit } = entry;
  const message = parseInput(messageSchema, row.data, "user message");
  if (!row.agentId) {
    if ((message.source ?? "user") !== "user" || message.isAutopilotContinuation) return;
    if (!isNotification(message.content)) {
      memo.turnKey = message.messageId ?? row.id ?? null;
      emit({ kind: "prompt", key: memo.turnKey, text: message.content ?? null });
    }
  }
  keep(entry, message);
}

function readReply(entry: Entry): void {
  const message = parseInput(messageSchema, entry.row.data, "assistant message");
  keep(entry, message);
  for (const { toolCallId, name, arguments: given } of message.toolRequests ?? []) {
    if (EDIT_TOOLS.includes(name)) entry.memo.edits[toolCallId] = editsOf(name, parseArguments(given));
    if (name === "task") entry.memo.tasks[toolCallId] = taskKey(given);
  }
}

function readResult(entry: Entry): void {
  const { row, memo, emit } = entry;
  const result = parseInput(resultSchema, row.data, "tool result");
  keep(entry, result);
  const { toolCallId: key, success, fileEdits } = result;
  const asked = takeOpenCall(memo.edits, key);
  const task = takeOpenCall(memo.tasks, key);
  // A call that the person or another hook denied fires no hook afterwards.
  if (task && success === false) emit({ kind: "tool_end", tool: { key: task }, failed: true });
  // The result has absolute paths; the request has what was written.
  const edits = fileEdits?.map(({ path }) => ({
    path,
    wrote: asked?.find((edit) => edit.path === path || path.endsWith(`/${edit.path}`))?.wrote,
  })) ?? asked;
  if (edits || success === false) emit({ kind: "tool_end", tool: { key, edits }, failed: success === false });
}

function readStart(entry: Entry): void {
  const { row: { agentId: id, data }, emit } = entry;
  if (!id) return;
  const start = parseInput(startSchema, data, "subagent start");
  const { toolCallId: spawnKey, agentType: type, agentDescription: description, parentId } = start;
  const parent = parentId ? { id: parentId, transcript: null } : undefined;
  emit({ kind: "task", about: { id, transcript: null, parent, type, description, spawnKey } });
  keep(entry, start);
}

/** A turn that fails or is cancelled gets no stop. */
function readFailure(entry: Entry): void {
  const { row: { agentId }, memo, emit } = entry;
  if (!agentId && !memo.turnKey) return;
  keep(entry, {});
  emit({ kind: "stop", turnKey: agentId ? null : memo.turnKey, live: "unsaid", failed: true, ifRunning: true });
}
