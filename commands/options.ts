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

/** Reads an option's value that counts something. */
export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}
