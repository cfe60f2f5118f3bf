import type { Agent } from "../agent.ts";
import { permissionDenial } from "../hook-replies.ts";
import { observe } from "./hooks.ts";
import { origin } from "./rollouts.ts";
import { read, subagents } from "./transcript.ts";

/** Codex CLI. A call's key is its thread's id with its response id. */
export const agent: Agent = {
  observe,
  read,
  subagents,
  origin,
  // Codex runs the tool if a refusal has any further key, so it cannot also halt.
  refusal: (message) => JSON.stringify(permissionDenial(message)),
  reportsSubagentUsage: true,
};
