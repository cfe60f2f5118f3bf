/** Rebuilds the files from which Gemini CLI continues a session. */
import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { namesIn } from "../../folder-listing.ts";
import { readText } from "../../text-file.ts";
import type { AgentHistory, KeptThread } from "../agent.ts";
import { configFolder } from "./folders.ts";
import { textsOf } from "./message.ts";
import { type ChatMessage, messageSchema } from "./schemas.ts";
import { subagentOf } from "./subagents.ts";

/** Gemini CLI takes a folder for a project's when this file in it names the project. */
const MARKER = ".project_root";

export const resume: NonNullable<AgentHistory["resume"]> = (session, root) => {
  const { id, tasks } = session;
  const folder = join(configFolder(), "tmp");
  const projectHash = createHash("sha256").update(root).digest("hex");
  const project = namesIn(folder).find((name) => readText(join(folder, name, MARKER))?.trim() === root) ??
    `${basename(root).toLowerCase().replace(/[^a-z0-9]/g, "-")}-${projectHash.slice(0, 8)}`;

  const chats = join(folder, project, "chats");
  const now = new Date().toISOString();
  const ending = `-${id.slice(0, 8)}.jsonl`;
  const name = namesIn(chats).find((name) => name.endsWith(ending)) ??
    `session-${now.slice(0, 16).replace(":", "-")}${ending}`;
  const transcript = join(chats, name);
  const fileOf = ({ id, lines }: KeptThread, path: string, kind: string) => {
    const header = { sessionId: id, projectHash, startTime: now, lastUpdated: now, kind };
    return {
      path,
      thread: id,
      content: [header, ...messagesOf(lines)].map((row) => `${JSON.stringify(row)}\n`).join(""),
    };
  };
  return {
    folder,
    files: [
      fileOf(session, transcript, "main"),
      ...tasks.map((task) => fileOf(task, subagentOf({ id, transcript }, task.id).transcript, "subagent")),
      { path: join(folder, project, MARKER), content: root },
    ],
    command: ["gemini", "--resume", id],
  };
};

/** A message and each of its tool calls were kept apart, and the user's message with their results not at all. */
function messagesOf(lines: unknown[]): ChatMessage[] {
  const parts = lines.flatMap((line) => messageSchema.safeParse(line).data ?? []);
  return [...Map.groupBy(parts, ({ id }) => id).values()].flatMap((updates): ChatMessage[] => {
    const message = updates[0]!;
    if (message.type === "user") return [{ ...message, content: textsOf(message.content).map((text) => ({ text })) }];
    if (message.type !== "gemini") return [];
    const toolCalls = updates.flatMap(({ toolCalls }) => toolCalls ?? []);
    const timestamp = message.timestamp ?? toolCalls[0]?.timestamp;
    const answer = { ...message, timestamp, content: message.content ?? "" };
    if (toolCalls.length === 0) return [answer];
    const content = toolCalls.flatMap(({ id, name, result }) =>
      [result].flat().find((part) => part instanceof Object && "functionResponse" in part) ??
        { functionResponse: { id, name, response: { output: "" } } }
    );
    return [{ ...answer, toolCalls }, { id: `${message.id}-results`, type: "user", timestamp, content }];
  });
}
