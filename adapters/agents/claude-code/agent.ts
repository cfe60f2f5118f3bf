import type { Agent } from "../agent.ts";
import { haltingRefusal } from "../hook-replies.ts";
import { observe } from "./hooks.ts";
import { origin, subagents } from "./subagents.ts";
import { read } from "./transcript.ts";

/** Claude Code. A call's key is its message id with its request id, across sessions. */
export const agent: Agent = {
  observe,
  read,
  subagents,
  origin,
  refusal: haltingRefusal,
  reportsSubagentUsage: true,
};
