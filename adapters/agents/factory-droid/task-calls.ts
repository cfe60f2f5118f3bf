/** Finds the id of a `Task` call whose hook has none. */
import { parseJson } from "../../json-text.ts";
import { blocksOf } from "../content-blocks.ts";
import { lastLines } from "../file-ends.ts";
import { fieldsOf } from "../payload.ts";
import { rowSchema } from "./schemas.ts";

const WINDOW_BYTES = 256 << 10;

/** The id of the one `Task` call with these arguments that has no result yet. Null where there is none, or several. */
export function openTaskCall(transcript: string, input: unknown): string | null {
  const asked = requestOf(input);
  const ids: string[] = [];
  const answered = new Set<unknown>();
  for (const line of lastLines(transcript, WINDOW_BYTES).reverse()) {
    const { message } = rowSchema.safeParse(parseJson(line)).data ?? {};
    const blocks = blocksOf(message?.content);
    for (const { type, id, name, input, tool_use_id } of blocks) {
      if (type === "tool_result") answered.add(tool_use_id);
      else if (name === "Task" && id && !answered.has(id) && requestOf(input) === asked) ids.push(id);
    }
    // A call from before the latest prompt was cancelled, and will never have a result.
    const isPrompt = message?.role === "user" && !blocks.some(({ type }) => type === "tool_result");
    if (isPrompt) break;
  }
  return ids.length === 1 ? ids[0]! : null;
}

function requestOf(input: unknown): string {
  const { subagent_type, description, prompt, resume } = fieldsOf(input);
  return JSON.stringify([subagent_type, description, prompt, resume]);
}
