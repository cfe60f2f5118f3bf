/** Reads a session's messages from OpenCode's database. */
import { existsSync } from "node:fs";
import type { Tokens } from "../../../machines/usage.ts";
import { parseJson } from "../../json-text.ts";
import type { Reader } from "../agent.ts";
import type { Fact } from "../facts.ts";
import { jsonlReader } from "../jsonl-reader.ts";
import { parseInput } from "../payload.ts";
import { type DataRow, messagesAfter, partsOf, sessionRow, type Stored } from "./database.ts";
import { promptIn } from "./message.ts";
import { type Info, infoSchema, messageSchema, type Part, partSchema } from "./schemas.ts";
import { parseArgs, toolOf } from "./tools.ts";

/** The last message that was read. Those up to it no longer change in any way that matters here. */
type Position = Omit<DataRow, "data">;

interface Reading {
  emit(fact: Fact): void;
  callsOnly: boolean;
  /** A subagent's user messages are its parent's words. */
  takesPrompts: boolean;
}

const PAGE = 200;

/** The other kinds of part are bookkeeping or attachments. A step's start is what shows that a model answered. */
const KEPT_PARTS = ["text", "reasoning", "tool", "subtask", "step-start"];

/** An exported session has no database. Its kept lines are in a file that has the transcript's name. */
const readKeptLines = jsonlReader<null>({
  start: () => null,
  read({ row, emit, callsOnly }) {
    const { info, parts } = parseInput(messageSchema, row, "message");
    readMessage(info, () => parts, { emit, callsOnly, takesPrompts: false });
  },
});

export const read: Reader = (thread, cursor, emit, options) => {
  if (existsSync(thread.transcript)) return readKeptLines(thread, cursor, emit, options);
  const session = sessionRow(thread);
  if (!session) return cursor;
  const reading = { emit, callsOnly: !!options?.callsOnly, takesPrompts: !session.parent_id };
  let position = cursor as Position | null;
  for (const row of rowsAfter(thread, position)) {
    const { data: info } = infoSchema.safeParse({ ...parseJson(row.data) as object, id: row.id });
    let parts: Part[] | undefined;
    const readParts = () => parts ??= partsOf(thread, row.id).flatMap(keptPart);
    if (!info) emit({ kind: "fault", message: `${thread.id}: skipped the unreadable message ${row.id}` });
    else if (isUnderWay(thread, row, info, readParts)) break;
    // A fork begins with copies of its source's messages, under new ids but with their old times.
    else if (info.time.created >= session.time_created) readMessage(info, readParts, reading);
    position = { id: row.id, time_created: row.time_created };
  }
  return position;
};

function* rowsAfter(session: Stored, position: Position | null): Generator<DataRow> {
  for (let after = position ?? { id: "", time_created: 0 };;) {
    const rows = messagesAfter(session, after, PAGE);
    yield* rows;
    if (rows.length < PAGE) return;
    after = rows.at(-1)!;
  }
}

function keptPart({ data }: DataRow): Part[] {
  const part = partSchema.safeParse(parseJson(data)).data;
  return part && KEPT_PARTS.includes(part.type) && !part.synthetic ? [part] : [];
}

/**
 * A message's row is written before its parts, and gets its tokens only after its tools have run. One that a crash left
 * unfinished is over once the session has answered again.
 */
function isUnderWay(session: Stored, row: DataRow, info: Info, parts: () => Part[]): boolean {
  if (info.role === "assistant" ? info.time.completed : parts().length > 0) return false;
  return !messagesAfter(session, row, PAGE).some(({ data }) => data.includes('"role":"assistant"'));
}

function readMessage(info: Info, readParts: () => Part[], { emit, callsOnly, takesPrompts }: Reading): void {
  const { id, role, modelID: model = null, time: { created: at } } = info;
  const tokens = tokensOf(info);
  // A request that failed, and a message that stands for a slash command, have zero tokens and no step.
  if (role === "assistant" && (tokens || readParts().some(({ type }) => type === "step-start"))) {
    emit({ kind: "call", call: { key: id, model, at, tokens, estimated: false, apiCalls: 1 } });
  }
  if (callsOnly) return;

  const parts = readParts();
  const prompt = role === "user" && takesPrompts && promptIn(parts);
  if (prompt) emit({ kind: "prompt", key: id, text: prompt, at });
  if (parts.length > 0 || tokens) emit({ kind: "line", id, text: JSON.stringify({ info, parts }) });
  for (const { tool: name, callID, state } of parts) {
    if (!name || !callID || !state) continue;
    const { key, edits } = toolOf(callID, name, parseArgs(state.input));
    const failed = state.status !== "completed";
    if (edits || failed) emit({ kind: "tool_end", tool: { key, edits }, failed, at: state.time?.end ?? at });
  }
}

/** The five figures do not overlap. All zero means that the provider gave none. */
function tokensOf({ tokens }: Info): Tokens | null {
  const figures = {
    input: tokens?.input ?? 0,
    cacheRead: tokens?.cache?.read ?? 0,
    cacheWrite: tokens?.cache?.write ?? 0,
    cacheWrite1h: 0,
    output: (tokens?.output ?? 0) + (tokens?.reasoning ?? 0),
  };
  return Object.values(figures).some((count) => count > 0) ? figures : null;
}
