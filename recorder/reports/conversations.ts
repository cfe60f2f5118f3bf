/** Checkpoints' transcript lines as conversations that read the same for every agent. */
import type { Message } from "../../adapters/agents/agent.ts";
import { AGENTS, isAgentName } from "../../adapters/agents/list.ts";
import { parseJson } from "../../adapters/json-text.ts";
import type { Records } from "../records.ts";
import { checkpointTranscripts, type Transcript } from "./explain.ts";

/** What one session or subagent said and did. */
export interface Conversation extends Omit<Transcript, "lines"> {
  /** Null where the agent is one whose transcripts this version cannot read. */
  messages: Message[] | null;
}

/** The conversation in a thread's lines. Lines that make no sense are left out. */
export async function conversationOf({ agent, session_id, task_id, lines }: Transcript): Promise<Conversation> {
  const thread = { agent, session_id, task_id };
  if (!isAgentName(agent)) return { ...thread, messages: lines.length > 0 ? null : [] };
  const { history } = await AGENTS[agent].history();
  return { ...thread, messages: history.messages(lines.map(parseJson).filter((row) => row !== undefined)) };
}

/** The conversations that these checkpoints hold, by id: each session's, then its subagents'. */
export async function checkpointConversations(records: Records, ids: string[]): Promise<Map<string, Conversation[]>> {
  const found = new Map<string, Conversation[]>();
  for (const [id, transcripts] of checkpointTranscripts(records, ids)) {
    found.set(id, await Promise.all(transcripts.map(conversationOf)));
  }
  return found;
}
