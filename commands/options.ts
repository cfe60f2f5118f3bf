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

/** Reads `--port`. */
export function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

/** The arguments with `--inspect`, where it stands in for a command, written as the command `inspect`. */
export function inspectAsCommand(args: string[]): string[] {
  const index = args.findIndex((word) => /^--inspect(=|$)/.test(word));
  if (index < 0 || !args[0]!.startsWith("-")) return args;
  const target = args[index]!.slice("--inspect=".length);
  return ["inspect", ...args.toSpliced(index, 1, ...target ? [target] : [])];
}
