/** Reads a Droid session: its transcript, and the running total beside it. */
import { digest } from "../../../machines/digest.ts";
import { riseOf } from "../../../machines/running-total.ts";
import type { Call } from "../../../machines/usage.ts";
import type { Reader } from "../agent.ts";
import { blocksOf, textOf } from "../content-blocks.ts";
import type { Edit, Fact } from "../facts.ts";
import { type JsonlCursor, jsonlReader, type Line } from "../jsonl-reader.ts";
import { takeOpenCall } from "../open-calls.ts";
import { passLines } from "../pass-lines.ts";
import { parseInput, timeOf } from "../payload.ts";
import type { Block } from "../schemas.ts";
import { readCounter } from "./counter.ts";
import { rowSchema } from "./schemas.ts";
import { parseToolInput, promptText, toolOf } from "./tools.ts";

interface Memo {
  /** The latest message's edits and `Task` calls that have no result yet, by id. */
  open: Record<string, Edit[] | "task">;
  /** The sessions that `Task` results name. */
  workers: string[];
}

export interface Position {
  lines: JsonlCursor<Memo> | null;
  /** The version of the counter file that was last read. */
  counter: string | null;
  /** The latest rise, for a caller that reads only calls and so has no ledger to tell it. */
  last?: Pick<Call, "key" | "at">;
}

export const read: Reader = (thread, cursor, emit, { callsOnly = false } = {}) => {
  const before = cursor as Position | null ?? { lines: null, counter: null };
  const { version: counter, reading } = readCounter(thread, before.counter);
  if (callsOnly) {
    const call = reading && riseOf(reading, before.last);
    if (call) emit({ kind: "call", call });
    const lines = passLines(thread, before.lines) as Position["lines"];
    if (lines === before.lines && counter === before.counter) return cursor;
    return { lines, counter, last: call ? { key: call.key, at: call.at } : before.last } satisfies Position;
  }

  // A rise belongs to the turn of the last answer, so a prompt that has none yet waits until the rise is told.
  const waiting: Fact[] = [];
  const flush = () => waiting.splice(0).forEach((fact) => emit(fact));
  const tell = (fact: Fact) => fact.kind === "prompt" || waiting.length > 0 ? waiting.push(fact) : emit(fact);
  const readLines = jsonlReader<Memo>({
    start: () => ({ open: {}, workers: [] }),
    read: (line) => readLine(line, flush),
  });
  const lines = readLines(thread, before.lines, tell) as Position["lines"];
  if (reading) emit({ kind: "call", call: reading, running: true });
  flush();
  return lines === before.lines && counter === before.counter ? cursor : { lines, counter } satisfies Position;
};

function readLine(line: Line<Memo>, onAnswer: () => void): void {
  const { memo, emit, text } = line;
  const { type, id, timestamp, message } = parseInput(rowSchema, line.row, "line");
  // Droid rewrites the first line when the session gets a title.
  if (type === "session_start") return emit({ kind: "line", id: type, text });
  if (type !== "message" || !message) return;

  const at = timeOf(timestamp);
  const blocks = blocksOf(message.content);
  const results = blocks.filter(({ type }) => type === "tool_result");
  if (message.role === "assistant") {
    onAnswer();
    for (const { type, id, name, input } of blocks) {
      const call = name === "Task" ? "task" : toolOf(null, name ?? "", parseToolInput(input)).edits;
      if (type === "tool_use" && id && call) memo.open[id] = call;
    }
  } else if (message.role === "user" && results.length === 0) {
    const prompt = promptText(textOf(blocks));
    if (prompt) emit({ kind: "prompt", key: id ?? `${timestamp}:${digest(prompt)}`, text: prompt, at });
  }
  emit({ kind: "line", id: id ?? text, text });
  for (const result of results) readResult(line, result, at);
}

function readResult({ memo, emit }: Line<Memo>, { tool_use_id: key, is_error, content }: Block, at?: number): void {
  if (!key) return;
  const call = takeOpenCall(memo.open, key);
  const output = textOf(content);
  const worker = call === "task" && output.match(/\b(?:task|session)_id\W+(\w[\w-]*)/)?.[1];
  if (worker && !memo.workers.includes(worker)) memo.workers.push(worker);
  const edits = call === "task" ? undefined : call;
  // Results are not always marked: a failed edit may only say so.
  const failed = !!is_error || !!edits && output.startsWith("Error");
  if (edits || failed) emit({ kind: "tool_end", tool: { key, edits }, failed, at });
}
