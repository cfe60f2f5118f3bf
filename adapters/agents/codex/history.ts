import { join } from "node:path";
import * as z from "zod/mini";
import { namesBelow } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { textOf } from "../content-blocks.ts";
import { maybeText, timeOf } from "../payload.ts";
import { codexHome } from "./folders.ts";
import { metaOf } from "./rollouts.ts";
import { restoration } from "./resume.ts";

const parts = z.catch(z.array(z.object({ text: maybeText })), []);

const item = z.object({
  type: z.string(),
  content: parts,
  command: z.catch(z.array(z.string()), []),
  aggregated_output: maybeText,
  changes: z.catch(z.record(z.string(), z.unknown()), {}),
  stdout: maybeText,
  stderr: maybeText,
  server: maybeText,
  tool: maybeText,
  arguments: z.optional(z.unknown()),
  result: z.catch(z.nullish(z.object({ content: parts })), null),
  query: maybeText,
});

const row = z.object({
  timestamp: maybeText,
  payload: z.object({
    type: z.string(),
    item: z.optional(item),
    content: parts,
    name: maybeText,
    arguments: maybeText,
    output: z.catch(maybeText, null),
  }),
});

type Said = [role: Message["role"], text: string | null | undefined];

function saidInItem(done: z.infer<typeof item>): Said[] {
  switch (done.type) {
    case "UserMessage":
      return [["user", textOf(done.content)]];
    case "AgentMessage":
      return [["assistant", textOf(done.content)]];
    case "CommandExecution":
      return [["tool_call", `Bash ${done.command.at(-1) ?? ""}`], ["tool_result", done.aggregated_output]];
    case "FileChange":
      return [["tool_call", `apply_patch ${JSON.stringify(done.changes)}`], [
        "tool_result",
        done.stdout || done.stderr,
      ]];
    case "McpToolCall":
      return [
        ["tool_call", `${done.server}.${done.tool} ${JSON.stringify(done.arguments ?? {})}`],
        ["tool_result", textOf(done.result?.content)],
      ];
    case "WebSearch":
      return [["tool_call", `web_search ${done.query ?? ""}`]];
    default:
      return [];
  }
}

function saidIn({ type, item, content, name, arguments: input, output }: z.infer<typeof row>["payload"]): Said[] {
  if (type === "item_completed" && item) return saidInItem(item);
  if (type === "agent_message") return [["system", textOf(content)]];
  if (type === "function_call") return [["tool_call", `${name} ${input}`]];
  return type === "function_call_output" ? [["tool_result", output]] : [];
}

function messagesOf(line: unknown): Message[] {
  const { data } = row.safeParse(line);
  if (!data) return [];
  const at = timeOf(data.timestamp) ?? null;
  return saidIn(data.payload).flatMap(([role, text]) => text ? [{ role, text, at }] : []);
}

function transcriptsIn(folder: string): string[] {
  return namesBelow(folder, ".jsonl").map((name) => join(folder, name));
}

export const history: AgentHistory = {
  resume: ({ id, lines }, root) => restoration(id, lines.flatMap(messagesOf), root),
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["CODEX_HOME"],
  logs: () =>
    ["sessions", "archived_sessions"].flatMap((name) => transcriptsIn(join(codexHome(), name))).flatMap(
      (transcript) => {
        const meta = metaOf(transcript);
        return meta
          ? [{ id: meta.id, transcript, sessionId: meta.session_id ?? meta.parent_thread_id ?? meta.id }]
          : [];
      },
    ),
};
