/** Lanes' transcripts as the inspector shows them. */
import type { Message } from "../../adapters/agents/agent.ts";
import { patchBetween, type TranscriptUpdate } from "../../adapters/inspector/delta.ts";
import { type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import { type Records, requireRecorder } from "../records.ts";
import { conversationOf } from "../reports/conversations.ts";
import { keptTranscripts } from "../reports/kept-transcripts.ts";

/** Most of a transcript's bytes are tools' output, of which the start says enough. */
const LONGEST_TOOL_TEXT = 4000;
const LONGEST_TEXT = 40_000;

/** The conversation in a session's or a subagent's lines. */
export async function messagesOf({ agent, id }: Session, lines: string[]): Promise<Message[]> {
  return (await conversationOf({ agent, session_id: id, task_id: null, lines })).messages ?? [];
}

/** A message cut to a length that a page can show, saying how much is left out. */
export function shortened(message: Message): Message {
  const { role, text } = message;
  const longest = role === "user" || role === "assistant" ? LONGEST_TEXT : LONGEST_TOOL_TEXT;
  if (text.length <= longest) return message;
  return { ...message, text: `${text.slice(0, longest)}\n… ${text.length - longest} more characters` };
}

/** Remembers the transcript that was asked for last, so that a page which has it gets only what is new. */
export class TranscriptReader {
  #last: { lane: number; version: number; messages: Message[] } | undefined;

  async read(records: Records, lane: number, known: number | null): Promise<TranscriptUpdate> {
    const session: Session | undefined = sessionByRef(requireRecorder(records).store, lane);
    if (!session) return { version: 0, patch: { length: 0, changed: [] } };
    const version = session.lineCount;
    if (version === known) return { version, patch: null };
    const messages = (await messagesOf(session, keptTranscripts(records, [lane]).get(lane) ?? [])).map(shortened);
    const before = this.#last?.lane === lane && this.#last.version === known ? this.#last.messages : [];
    this.#last = { lane, version, messages };
    return { version, patch: patchBetween(before, messages) };
  }
}
