import { basename, join } from "node:path";
import { namesBelow } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { blockMessages } from "../content-blocks.ts";
import { timeOf } from "../payload.ts";
import { factoryFolder } from "./folders.ts";
import { rowSchema } from "./schemas.ts";
import { promptText } from "./tools.ts";
import { origin } from "./workers.ts";

function messagesOf(line: unknown): Message[] {
  const { message, timestamp } = rowSchema.safeParse(line).data ?? {};
  return blockMessages(message?.content, timeOf(timestamp) ?? null, (text) => {
    if (message?.role === "assistant") return { role: "assistant", text };
    return promptText(text) ? { role: "user", text: promptText(text) } : { role: "system", text };
  });
}

export const history: AgentHistory = {
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["FACTORY_HOME_OVERRIDE"],
  logs() {
    const folder = join(factoryFolder(), "sessions");
    return namesBelow(folder, ".jsonl")
      .map((name) => ({ id: basename(name, ".jsonl"), transcript: join(folder, name) }));
  },
  sessionOf: (log) => origin(log)?.parent.id,
};
