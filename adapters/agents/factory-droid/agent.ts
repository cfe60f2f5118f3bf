import type { Agent } from "../agent.ts";
import { haltingRefusal } from "../hook-replies.ts";
import { observe } from "./hooks.ts";
import { read } from "./transcript.ts";
import { origin, subagents } from "./workers.ts";

/** Factory Droid. A row is the rise between two readings of a session's running total. */
export const agent: Agent = {
  observe,
  read,
  subagents,
  origin,
  refusal: haltingRefusal,
  reportsSubagentUsage: true,
};
