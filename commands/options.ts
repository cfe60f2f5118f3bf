/** Options that several commands share. */
import { InvalidArgumentError } from "commander";
import { AGENT_NAMES, type AgentName, isAgentName } from "../adapters/agents/list.ts";

export interface JsonOption {
  json?: boolean;
}

/** Collects a repeated `--agent`. */
export function addAgent(name: string, earlier: AgentName[] = []): AgentName[] {
  if (!isAgentName(name)) throw new InvalidArgumentError(`Choose from ${AGENT_NAMES.join(", ")}.`);
  return [...new Set([...earlier, name])];
}
