import { join } from "node:path";
import { namesBelowAsync } from "../../folder-listing.ts";
import type { AgentHistory, Log, Message } from "../agent.ts";
import { textOf } from "../content-blocks.ts";
import { timeOf } from "../payload.ts";
import { codexHome } from "./folders.ts";
import { metaOf } from "./rollouts.ts";
import { restoration } from "./resume.ts";
import { type KeptItem, type KeptRow, keptRowSchema } from "./schemas.ts";

type Said = [role: Message["role"], text: string | null | undefined];

function saidInItem(done: KeptItem): Said[] {
  switch (done.type) {
    case "UserMessage":
      return [["user", textOf(done.content)]];
    case "AgentMessage":
      return [["assistant", textOf(done.content)]];
    case "CommandExecution":
      return [["tool_call", `Bash ${done.command.at(-1) ?? ""}`], ["tool_result", done.aggregated_output]];
    case "FileChange":
      return [
        ["tool_call", `apply_patch ${JSON.stringify(done.changes)}`],
        ["tool_result", done.stdout || done.stderr],
      ];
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

function saidIn({ type, item, content, name, arguments: input, output }: KeptRow["payload"]): Said[] {
  if (type === "item_completed" && item) return saidInItem(item);
  if (type === "agent_message") return [["system", textOf(content)]];
  if (type === "function_call") return [["tool_call", `${name} ${input}`]];
  return type === "function_call_output" ? [["tool_result", output]] : [];
}

function messagesOf(line: unknown): Message[] {
  const { data } = keptRowSchema.safeParse(line);
  if (!data) return [];
  const at = timeOf(data.timestamp) ?? null;
  return saidIn(data.payload).flatMap(([role, text]) => text ? [{ role, text, at }] : []);
}

/** A transcript's name ends with its thread's id, unless somebody has renamed it. */
async function logsIn(folder: string): Promise<Log[]> {
  return (await namesBelowAsync(folder, ".jsonl")).flatMap((name) => {
    const transcript = `${folder}/${name}`;
    const id = /rollout-[\dT-]{19}-([0-9a-f-]{36})\.jsonl$/.exec(name)?.[1] ?? metaOf(transcript)?.id;
    return id ? { id, transcript } : [];
  });
}

export const history: AgentHistory = {
  resume: ({ id, lines }, root) => restoration(id, lines.flatMap(messagesOf), root),
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["CODEX_HOME"],
  logs: async () =>
    (await Promise.all(["sessions", "archived_sessions"].map((name) => logsIn(join(codexHome(), name))))).flat(),
  sessionOf({ transcript }) {
    const meta = metaOf(transcript);
    return meta?.session_id ?? meta?.parent_thread_id ?? meta?.id;
  },
};
