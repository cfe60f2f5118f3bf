import type { Agent } from "../agent.ts";
import { observe } from "./hooks.ts";
import { origin, subagents } from "./subagents.ts";
import { read } from "./transcript.ts";

/** OpenCode. A call's key is the id of its assistant message, across sessions. */
export const agent: Agent = {
  observe,
  read,
  subagents,
  origin,
  refusal: (refusal) => JSON.stringify({ refusal }),
  reportsSubagentUsage: true,
};
