import type { Agent } from "../agent.ts";
import { observe, turnCallKey } from "./hooks.ts";
import { origin, subagents } from "./subagents.ts";
import { read } from "./transcript.ts";

/** Cursor. A row is one turn, and its key is the conversation with the generation. */
export const agent: Agent = {
  observe,
  read,
  turnCallKey,
  subagents,
  origin,
  // A reply that does not fit the event's schema is not shown, and `subagentStart` has no message for the model.
  refusal: (message, { event }) =>
    JSON.stringify({
      permission: "deny",
      user_message: message,
      agent_message: event === "preToolUse" ? message : undefined,
    }),
  reportsSubagentUsage: false,
};
