/** Rebuilds the file from which Copilot CLI continues a session. */
import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import type { AgentHistory } from "../agent.ts";
import { sessionsFolder, transcriptOf } from "./folders.ts";

/**
 * Only the session's own conversation. Other events can change modes and permissions, which are not a checkpoint's to
 * choose, and what a subagent found is in the result of the call that started it.
 */
const eventSchema = z.object({
  type: z.enum(["user.message", "assistant.message", "tool.execution_complete"]),
  id: z.string(),
  timestamp: z.string(),
  agentId: z.optional(z.null()),
  data: z.partial(z.object({
    content: z.unknown(),
    messageId: z.unknown(),
    toolRequests: z.unknown(),
    toolCallId: z.unknown(),
    success: z.unknown(),
    result: z.unknown(),
    error: z.unknown(),
  })),
});

export const resume: NonNullable<AgentHistory["resume"]> = ({ id, lines }, root) => {
  const events = lines.flatMap((line) => eventSchema.safeParse(line).data ?? []);
  const timestamp = events[0]?.timestamp ?? new Date().toISOString();
  const start = {
    type: "session.start",
    id: randomUUID(),
    timestamp,
    data: {
      sessionId: id,
      version: 1,
      producer: "turnbook",
      copilotVersion: "unknown",
      startTime: timestamp,
      context: { cwd: root, gitRoot: root },
    },
  };
  const content = [start, ...events]
    .map((event, index, all) => `${JSON.stringify({ ...event, parentId: all[index - 1]?.id ?? null })}\n`).join("");
  return {
    folder: sessionsFolder(),
    files: [{ path: transcriptOf(id), content, thread: id }],
    command: ["copilot", "--resume", id],
  };
};
