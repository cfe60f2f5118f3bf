import { basename, join } from "node:path";
import { namesBelow, namesIn } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { blockMessages } from "../content-blocks.ts";
import { cursorFolder, ownerOf } from "./folders.ts";
import { rowSchema } from "./schemas.ts";
import { promptText } from "./transcript.ts";

function messagesOf(line: unknown): Message[] {
  const { role, message } = rowSchema.safeParse(line).data ?? {};
  if (role !== "user" && role !== "assistant") return [];
  return blockMessages(message?.content, null, (text) => ({ role, text: role === "user" ? promptText(text) : text }));
}

export const history: AgentHistory = {
  messages: (lines) => lines.flatMap(messagesOf),
  logs() {
    const projects = join(cursorFolder(), "projects");
    return namesIn(projects).flatMap((project) => {
      const folder = join(projects, project, "agent-transcripts");
      return namesBelow(folder, ".jsonl")
        .map((name) => ({ id: basename(name, ".jsonl"), transcript: join(folder, name) }))
        .map((thread) => ({ ...thread, sessionId: ownerOf(thread.transcript)?.id ?? thread.id }));
    });
  },
};
