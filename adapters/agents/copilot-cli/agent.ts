import type { Agent } from "../agent.ts";
import { observe } from "./hooks.ts";
import { read } from "./reader.ts";

/** GitHub Copilot CLI. A call's key is its session or subagent, its token figures and its wait for the first token. */
export const agent: Agent = {
  observe,
  read,
  // Subagents have no transcript, so whatever has one is a session.
  origin: () => null,
  refusal: (message) => JSON.stringify({ permissionDecision: "deny", permissionDecisionReason: message }),
  reportsSubagentUsage: true,
};
