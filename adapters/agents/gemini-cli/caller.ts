/**
 * Finds who is behind a tool hook. A subagent's hooks carry its parent's ids and no call id, but whoever makes a tool
 * call has written it to the end of its own transcript by then.
 */
import { statSync } from "node:fs";
import { parseJson } from "../../json-text.ts";
import type { Origin } from "../facts.ts";
import { searchFrom } from "../file-ends.ts";
import { isOver, textsOf, type ToolCall } from "./message.ts";
import { type ChatMessage, messageSchema, type ToolInput } from "./schemas.ts";
import { type Chat, subagents } from "./subagents.ts";
import { delegationOf, parseToolInput, SPAWN_TOOL } from "./tools.ts";

export interface Caller {
  /** The ids of the waiting calls that match the hook. Identical calls cannot be told apart. */
  callIds: string[];
  /** Left out where the session itself makes the call. */
  subagent?: { id: string } & Omit<Origin, "parent">;
}

/** The session, or the subagent of it, that waits for this tool call. Null where no transcript shows the call. */
export function findCaller(session: Chat, name: string, input: ToolInput): Caller | null {
  const waiting = waitingCalls(session);
  const delegations = waiting.filter((call) => call.name === SPAWN_TOOL);
  const candidates: { thread: Chat; calls: ToolCall[] }[] = [{ thread: session, calls: waiting }];
  if (delegations.length > 0 && name !== SPAWN_TOOL) {
    // A finished subagent's file stays untouched, so the running ones are among the newest.
    for (const thread of newestFirst(subagents(session)).slice(0, delegations.length)) {
      candidates.push({ thread, calls: waitingCalls(thread) });
    }
  }

  const wanted = JSON.stringify(input);
  // The person or another hook may have changed the arguments since the model gave them.
  const tests = [
    (args: ToolInput) => JSON.stringify(args) === wanted,
    (args: ToolInput) => !!input.file_path && args.file_path === input.file_path,
    () => name !== SPAWN_TOOL,
  ];
  for (const matches of tests) {
    for (const { thread, calls } of candidates) {
      const callIds = calls.filter((call) => call.name === name && matches(parseToolInput(call.args))).map(({ id }) =>
        id
      );
      if (callIds.length === 0) continue;
      return thread === session ? { callIds } : { callIds, subagent: describe(thread, delegations) };
    }
  }
  return null;
}

function newestFirst(chats: Chat[]): Chat[] {
  return chats.map((chat) => ({ chat, time: statSync(chat.transcript, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time).map(({ chat }) => chat);
}

function waitingCalls({ transcript }: Chat): ToolCall[] {
  return messageAt("end", transcript)?.toolCalls?.filter((call) => !isOver(call)) ?? [];
}

/** The parent names its subagent only afterwards. Until then the subagent's first message shows which one it is. */
function describe({ id, transcript }: Chat, delegations: ToolCall[]): Caller["subagent"] {
  const task = delegations.length > 1 ? textsOf(messageAt("start", transcript)?.content).join("\n") : null;
  const [found, twin] = delegations.filter(({ args }) => task === null || task === parseToolInput(args).prompt);
  if (!found) return { id };
  const delegation = delegationOf(found.id, parseToolInput(found.args));
  return twin ? { id, description: delegation.description } : { id, ...delegation };
}

/** The first or last message of the conversation, at a cost that does not depend on what lies between. */
function messageAt(side: "start" | "end", transcript: string): ChatMessage | undefined {
  return searchFrom(side, transcript, (lines) => {
    for (const line of side === "start" ? lines : lines.reverse()) {
      const message = line.includes('"type"') ? messageSchema.safeParse(parseJson(line)).data : undefined;
      if (message?.type === "user" || message?.type === "gemini") return message;
    }
  });
}
