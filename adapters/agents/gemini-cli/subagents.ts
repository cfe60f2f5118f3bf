/** Finds Gemini CLI's subagents on disk: `chats/<session id>/<subagent id>.jsonl`, beside `chats/session-*.jsonl`. */
import { basename, dirname, join } from "node:path";
import { namesIn } from "../../folder-listing.ts";
import type { Agent } from "../agent.ts";
import type { Thread } from "../facts.ts";

/** A thread whose transcript is known. */
export type Chat = Thread & { transcript: string };

/** The id of the session that a subagent's transcript belongs to, or undefined for a session's own transcript. */
export function parentIdOf(transcript: string): string | undefined {
  return transcript.match(/\/chats\/([^/]+)\/(?!session-)[^/]+\.jsonl$/)?.[1];
}

/** The session's subagent with this id, whether or not its transcript exists. */
export function subagentOf(session: Chat, id: string): Chat {
  return { id, transcript: join(folderOf(session), `${id}.jsonl`) };
}

/** Every subagent that the session has started. */
export function subagents(session: Chat): Chat[] {
  return namesIn(folderOf(session))
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => subagentOf(session, basename(name, ".jsonl")));
}

export const origin: NonNullable<Agent["origin"]> = ({ transcript }) => {
  const id = parentIdOf(transcript);
  return id ? { parent: { id, transcript: null } } : null;
};

function folderOf({ id, transcript }: Chat): string {
  return join(dirname(transcript), id);
}
