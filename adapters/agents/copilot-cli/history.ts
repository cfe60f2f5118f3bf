import { existsSync } from "node:fs";
import { namesIn } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { timeOf } from "../payload.ts";
import { sessionsFolder, transcriptOf } from "./folders.ts";
import { keptRowSchema } from "./schemas.ts";
import { isNotification } from "./tools.ts";
import { resume } from "./resume.ts";

function messagesOf(line: unknown): Message[] {
  const parsed = keptRowSchema.safeParse(line).data;
  if (!parsed) return [];
  const { content, summaryContent, toolRequests, result, error } = parsed.data;
  const at = timeOf(parsed.timestamp) ?? null;
  const said = (role: Message["role"], text?: string | null): Message[] => text ? [{ role, text, at }] : [];
  switch (parsed.type) {
    case "user.message":
      return said(isNotification(content) ? "system" : "user", content);
    case "assistant.message":
      return [
        ...said("assistant", content),
        ...(toolRequests ?? []).flatMap(({ name, arguments: given = {} }) =>
          said("tool_call", `${name} ${typeof given === "string" ? given : JSON.stringify(given)}`)
        ),
      ];
    case "tool.execution_complete":
      return said("tool_result", result?.content ?? error?.message);
    case "system.notification":
    case "session.compaction_complete":
      return said("system", content ?? summaryContent);
    default:
      return [];
  }
}

export const history: AgentHistory = {
  resume,
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["COPILOT_HOME"],
  logs: () =>
    namesIn(sessionsFolder())
      .map((id) => ({ id, transcript: transcriptOf(id), sessionId: id }))
      .filter(({ transcript }) => existsSync(transcript)),
};
