/**
 * Builds the file from which Codex continues a session. What Codex sent to its model was not kept, since it is mixed with
 * instructions, so the conversation is told again from the completed items.
 */
import { join } from "node:path";
import { namesBelow } from "../../folder-listing.ts";
import type { Message, Restoration } from "../agent.ts";
import { codexHome } from "./folders.ts";

/** The session with this id and conversation, as one that was started in `root`. */
export function restoration(id: string, messages: Message[], root: string): Restoration {
  const folder = join(codexHome(), "sessions");
  const timestamp = new Date().toISOString();
  const day = timestamp.slice(0, 10).replaceAll("-", "/");
  const name = namesBelow(folder, `-${id}.jsonl`)[0] ??
    `${day}/rollout-${timestamp.slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`;

  const meta = { session_id: id, id, timestamp, cwd: root, originator: "turnbook", cli_version: "0", source: "cli" };
  const rows = [{ type: "session_meta", payload: meta }, ...messages.flatMap(rowsOf)];
  const content = rows.map((row) => `${JSON.stringify({ timestamp, ...row })}\n`).join("");
  return { folder, files: [{ path: join(folder, name), content, thread: id }], command: ["codex", "resume", id] };
}

/** The model reads the response items, and the terminal shows the events. */
function rowsOf({ role, text }: Message, index: number, all: Message[]): { type: string; payload: object }[] {
  const item = (payload: object) => ({ type: "response_item", payload });
  if (role === "tool_result") return [];
  if (role === "tool_call") {
    const [, name = "tool", input = text] = text.match(/^(\S+) ([^]*)/) ?? [];
    const call_id = `call_restored_${index}`;
    const next = all[index + 1];
    return [
      item({ type: "function_call", call_id, name: name.replace(/\W/g, "_"), arguments: JSON.stringify({ input }) }),
      item({ type: "function_call_output", call_id, output: next?.role === "tool_result" ? next.text : "" }),
    ];
  }
  const isAnswer = role === "assistant";
  const content = [{ type: isAnswer ? "output_text" : "input_text", text }];
  const event = { type: "event_msg", payload: { type: isAnswer ? "agent_message" : "user_message", message: text } };
  return [
    item({ type: "message", role: isAnswer ? "assistant" : "user", content }),
    ...role === "system" ? [] : [event],
  ];
}
