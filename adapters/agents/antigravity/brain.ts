/** Paths in Antigravity's `brain` folder, which has one folder per conversation. */
import { join, normalize } from "node:path";
import { home } from "../../user-folders.ts";
import type { Thread } from "../facts.ts";

const LOGS = ".system_generated/logs";

/** Antigravity's folder for this user. */
export function geminiFolder(): string {
  return join(home(), ".gemini");
}

/** The CLI's global settings file. */
export function settingsFile(): string {
  return join(geminiFolder(), "antigravity-cli", "settings.json");
}

/** Whether this is a conversation id. Messages also come from `system` and from background tasks. */
export function isConversationId(id: string): boolean {
  return /^\w[\w-]{0,127}$/.test(id) && id !== "system";
}

/** The brain folder that holds this conversation's transcript, or null where the path lies outside one. */
export function brainOf({ id, transcript }: Thread): string | null {
  const [, brain, folder] =
    normalize(transcript ?? "").match(/^(.*\/brain)\/([^/]+)\/\.system_generated\/logs\/[^/]+$/) ?? [];
  return brain && folder === id ? brain : null;
}

/** A conversation in a brain folder. */
export function conversationIn(brain: string, id: string): Thread & { transcript: string } {
  return { id, transcript: join(brain, id, LOGS, "transcript_full.jsonl") };
}

/** The file in which a parent records that it created a child. */
export function linkFile(brain: string, parent: string, child: string): string {
  return join(brain, parent, ".system_generated", "subagents", `${child}.json`);
}
