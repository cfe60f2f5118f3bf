import { AGENT_NAMES, type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { findRepository } from "../adapters/git/repository.ts";
import { disable } from "../recorder/installation/enable.ts";
import { emptySlots } from "../recorder/installation/slots.ts";
import { currentRepository } from "../recorder/records.ts";
import { agentTitles } from "./output/agent-titles.ts";
import { oneLine, print } from "./output/terminal.ts";

/** `disable [--agent NAME]…` */
export async function run(options: { agent?: AgentName[]; user?: boolean; global?: boolean }): Promise<void> {
  if (options.global) {
    for (const { agent, slot, file, changed } of await emptySlots(options.agent ?? AGENT_NAMES)) {
      if (changed) print(`Took Turnbook out of ${AGENTS[agent].title}'s ${slot.name} command in ${oneLine(file)}.`);
      else print(`Left ${oneLine(file)} alone: it has no ${slot.name} command that Turnbook wrote.`);
    }
    if (!findRepository(process.cwd())) return;
  }
  const { removed, stillEnabled } = await disable(currentRepository(), { ...options, agents: options.agent ?? [] });
  for (const { agent } of removed) print(`Removed the hooks for ${AGENTS[agent].title}.`);
  print(
    stillEnabled.length > 0
      ? `Still recording ${agentTitles(stillEnabled)}.`
      : "Not recording here. What was recorded is kept.",
  );
}
