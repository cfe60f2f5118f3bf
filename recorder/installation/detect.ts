import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { AGENT_NAMES, type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import type { Repository } from "../../adapters/git/repository.ts";

/** The agents that are installed for this user or used in this repository. */
export async function detectAgents({ root }: Repository): Promise<AgentName[]> {
  const searchPath = process.env.PATH?.split(delimiter).filter(Boolean) ?? [];
  const found: AgentName[] = [];
  for (const name of AGENT_NAMES) {
    const { programs, repositoryFolders, userFolders } = (await AGENTS[name].setup()).setup.signs();
    const places = [
      ...programs.flatMap((program) => searchPath.map((folder) => join(folder, program))),
      ...repositoryFolders.map((folder) => join(root, folder)),
      ...userFolders,
    ];
    if (places.some(existsSync)) found.push(name);
  }
  return found;
}
