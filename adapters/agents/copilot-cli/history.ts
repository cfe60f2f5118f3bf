import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { namesIn } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { maybeText, timeOf } from "../payload.ts";
import { sessionsFolder, transcriptOf } from "./folders.ts";
import { isNotification } from "./tools.ts";
import { resume } from "./resume.ts";

const row = z.object({
  type: z.string(),
  timestamp: maybeText,
  data: z.object({
    content: maybeText,
    summaryContent: maybeText,
    toolRequests: z.nullish(z.array(z.object({ name: z.string(), arguments: z.optional(z.unknown()) }))),
    result: z.nullish(z.object({ content: maybeText })),
    error: z.nullish(z.object({ message: maybeText })),
  }),
});

function messagesOf(line: unknown): Message[] {
  const parsed = row.safeParse(line).data;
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
