/** Rebuilds the file from which Copilot CLI continues a session. */
import { randomUUID } from "node:crypto";
import type { AgentHistory } from "../agent.ts";
import { sessionsFolder, transcriptOf } from "./folders.ts";
import { resumableSchema } from "./schemas.ts";

export const resume: NonNullable<AgentHistory["resume"]> = ({ id, lines }, root) => {
  const events = lines.flatMap((line) => resumableSchema.safeParse(line).data ?? []);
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
