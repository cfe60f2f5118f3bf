import { join } from "node:path";
import { namesIn } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { firstRow } from "../file-ends.ts";
import { timeOf } from "../payload.ts";
import { configFolder } from "./folders.ts";
import { textsOf, type ToolCall } from "./message.ts";
import { headerSchema, messageSchema, resultsSchema } from "./schemas.ts";
import { subagents } from "./subagents.ts";
import { resume } from "./resume.ts";

function messagesOf(line: unknown): Message[] {
  const { data } = messageSchema.safeParse(line);
  if (!data) return [];
  const text = textsOf(data.content).join("");
  const said: Message = { role: data.type === "user" ? "user" : "assistant", text, at: timeOf(data.timestamp) ?? null };
  return [...text ? [said] : [], ...(data.toolCalls ?? []).flatMap(toolMessages)];
}

function toolMessages({ name, args, result, timestamp }: ToolCall): Message[] {
  const at = timeOf(timestamp) ?? null;
  const responses = (resultsSchema.safeParse(result).data ?? []).flatMap((part) =>
    part.functionResponse?.response ?? []
  );
  return [
    { role: "tool_call", text: `${name} ${JSON.stringify(args ?? {})}`, at },
    { role: "tool_result", text: responses.map(({ output, error }) => output ?? error ?? "").join("\n"), at },
  ];
}

function entriesOf(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

/** A file's name has only the start of its session's id. The header has all of it. */
function sessionIdIn(transcript: string): string | undefined {
  return headerSchema.safeParse(firstRow(transcript)).data?.sessionId;
}

export const history: AgentHistory = {
  resume,
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["GEMINI_CLI_HOME"],
  logs: () =>
    entriesOf(join(configFolder(), "tmp")).flatMap((project) => entriesOf(join(project, "chats"))).flatMap((path) => {
      const id = path.endsWith(".jsonl") && sessionIdIn(path);
      if (!id) return [];
      const session = { id, transcript: path };
      return [session, ...subagents(session)].map((thread) => ({ ...thread, sessionId: id }));
    }),
};
