import { type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { disable } from "../recorder/installation/enable.ts";
import { currentRepository } from "../recorder/records.ts";
import { print } from "./output/terminal.ts";

/** `disable [--agent NAME]…` */
export async function run(options: { agent?: AgentName[]; user?: boolean }): Promise<void> {
  const { removed, stillEnabled } = await disable(currentRepository(), { ...options, agents: options.agent ?? [] });
  for (const { agent } of removed) print(`Removed the hooks for ${AGENTS[agent].title}.`);
  print(
    stillEnabled.length > 0
      ? `Still recording ${stillEnabled.join(", ")}.`
      : "Not recording here. What was recorded is kept.",
  );
}
