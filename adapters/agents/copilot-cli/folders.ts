import { join } from "node:path";
import { home } from "../../user-folders.ts";

/** Copilot CLI's folder for this user. */
export function copilotHome(): string {
  return process.env.COPILOT_HOME || join(home(), ".copilot");
}

/** The folder with one folder for each session. */
export function sessionsFolder(): string {
  return join(copilotHome(), "session-state");
}

/** The transcript that a session shares with all its subagents, whether or not it exists yet. */
export function transcriptOf(sessionId: string): string {
  return join(sessionsFolder(), sessionId, "events.jsonl");
}
