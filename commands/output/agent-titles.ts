import { AGENTS, isAgentName } from "../../adapters/agents/list.ts";

/** Agents as a sentence names them, such as `Claude Code, Codex`. */
export function agentTitles(names: string[]): string {
  return names.map((name) => isAgentName(name) ? AGENTS[name].title : name).join(", ");
}
