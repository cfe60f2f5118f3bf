/** The file that marks a clone as enabled also lists the agents that it was enabled for. */
import { rmSync } from "node:fs";
import { type AgentName, isAgentName } from "../../adapters/agents/list.ts";
import type { StorePaths } from "../../adapters/store/paths.ts";
import { readText, writeAtomically } from "../../adapters/text-file.ts";

export function enabledAgents({ enabled }: StorePaths): AgentName[] {
  return (readText(enabled) ?? "").split("\n").filter(isAgentName);
}

/** Null disables the clone. */
export function setEnabledAgents({ enabled, active }: StorePaths, agents: AgentName[] | null): void {
  if (agents) writeAtomically(enabled, [...new Set(agents)].sort().map((name) => `${name}\n`).join(""));
  else for (const flag of [enabled, active]) rmSync(flag, { force: true });
}
