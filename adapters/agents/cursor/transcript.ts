/** Reads Cursor's transcripts. They hold no ids, times, tool results or usage, so turns and files come from hooks. */
import { parseJson } from "../../json-text.ts";
import type { Reader } from "../agent.ts";
import { textOf } from "../content-blocks.ts";
import { lastLines } from "../file-ends.ts";
import { jsonlReader } from "../jsonl-reader.ts";
import { passLines } from "../pass-lines.ts";
import { parseInput } from "../payload.ts";
import { onDisk, ownerOf } from "./folders.ts";
import { rowSchema } from "./schemas.ts";

const PROMPT_WINDOW_BYTES = 64 << 10;

const readLines = jsonlReader<{ messages: number }>({
  start: () => ({ messages: 0 }),
  read({ row, text, memo, thread, emit }) {
    const { role, type, status } = parseInput(rowSchema, row, "line");
    // Two lines can be the same to the letter, so only its place tells one from another.
    if (role) memo.messages++;
    emit({ kind: "line", id: `${memo.messages}:${text}`, text });
    if (type === "turn_ended" && ownerOf(thread.transcript!)) {
      emit({ kind: "stop", live: "unsaid", failed: status === "error" || status === "aborted" });
    }
  },
});

export const read: Reader = ({ id, transcript }, cursor, emit, options) =>
  options?.callsOnly
    ? passLines({ id, transcript: onDisk(transcript) }, cursor)
    : readLines({ id, transcript: onDisk(transcript) }, cursor, emit);

/** The person's words in a message, without the tags that Cursor wraps them in. */
export function promptText(text: string): string {
  return (text.match(/<user_query>([^]*)<\/user_query>/)?.[1] ?? text).trim();
}

/** The prompt in a line, or null where it is not the user's. */
export function promptIn(row: unknown): string | null {
  const { data } = rowSchema.safeParse(row);
  return data?.role === "user" ? promptText(textOf(data.message?.content)) : null;
}

/** The latest prompt near a transcript's end. With `isOpen`, only one whose turn has not ended. */
export function latestPrompt(transcript: string, isOpen: boolean): string | null {
  for (const line of lastLines(onDisk(transcript), PROMPT_WINDOW_BYTES).reverse()) {
    if (isOpen && /^\{\s*"type":\s*"turn_ended"/.test(line)) return null;
    const prompt = line.includes('"user"') ? promptIn(parseJson(line)) : null;
    if (prompt !== null) return prompt;
  }
  return null;
}
