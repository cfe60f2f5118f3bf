import type { Agent } from "../agent.ts";
import { observe } from "./hooks.ts";
import { origin, subagents } from "./subagents.ts";
import { read } from "./transcript.ts";

/** Gemini CLI. A call's key is the id of the message that it answered with, across sessions. */
export const agent: Agent = {
  observe,
  read,
  subagents,
  origin,
  refusal: (reason) => JSON.stringify({ decision: "deny", reason }),
  reportsSubagentUsage: true,
};
