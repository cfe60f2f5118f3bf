import { join, sep } from "node:path";
import { namesBelowAsync } from "../../folder-listing.ts";
import { home } from "../../user-folders.ts";
import { blockMessages } from "../content-blocks.ts";
import { resume } from "./resume.ts";
import type { AgentHistory, Log, Message } from "../agent.ts";
import { timeOf } from "../payload.ts";
import { configFolder } from "./folders.ts";
import { keptRowSchema } from "./schemas.ts";
import { reportingTask } from "./tools.ts";
import { callKey } from "./transcript.ts";

function messagesOf(line: unknown): Message[] {
  const { data } = keptRowSchema.safeParse(line);
  if (!data) return [];
  return blockMessages(data.message.content, timeOf(data.timestamp) ?? null, (text) => ({
    role: data.isMeta || reportingTask(text) !== undefined ? "system" : data.type,
    text,
  }));
}

/** `CLAUDE_CONFIG_DIR` may list several folders, and some builds used the XDG folder. */
function projectFolders(): string[] {
  const xdg = join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "claude");
  const folders = process.env.CLAUDE_CONFIG_DIR ? configFolder().split(",") : [configFolder(), xdg];
  return folders.map((folder) => join(folder.trim(), "projects"));
}

/** `<project>/<session>.jsonl`, and `<project>/<session>/…/agent-<id>.jsonl`. */
async function logsIn(folder: string): Promise<Log[]> {
  return (await namesBelowAsync(folder, ".jsonl")).map((name) => {
    const parts = name.slice(0, -".jsonl".length).split(sep);
    const file = parts.at(-1)!;
    const id = file.startsWith("agent-") ? file.slice("agent-".length) : file;
    return { id, transcript: folder + sep + name, sessionId: parts[1] ?? file };
  });
}

export const history: AgentHistory = {
  resume,
  messages: (lines) => lines.flatMap(messagesOf),
  callKey,
  logVariables: ["CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"],
  logs: async () => (await Promise.all(projectFolders().map(logsIn))).flat(),
};
