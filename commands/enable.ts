import { relative } from "node:path";
import { type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { agentFindings, enable } from "../recorder/installation/enable.ts";
import { fillSlots } from "../recorder/installation/slots.ts";
import { currentRepository } from "../recorder/records.ts";
import { oneLine, print, warn } from "./output/terminal.ts";

interface Options {
  agent?: AgentName[];
  user?: boolean;
  sharedHooks?: boolean;
  /** False for each slot that `--no-<name>` skips. */
  [slot: string]: unknown;
}

/** `enable [--agent NAME]…` */
export async function run(options: Options): Promise<void> {
  const repository = currentRepository();
  const { installed, problems } = await enable(repository, { ...options, agents: options.agent ?? [] });
  for (const { agent, files } of installed) {
    const shown = files.map((file) => oneLine(options.user ? file : relative(repository.root, file)));
    print(`Recording ${AGENTS[agent].title}: hooks in ${shown.join(" and ")}`);
    const slots = await fillSlots(agent, (name) => options[name] !== false);
    for (const { slot, file } of slots.filled) {
      print(`  Added to the ${slot.name} command in ${oneLine(file)}, ${slot.purpose} (--no-${slot.name} skips this)`);
    }
    problems.push(...slots.problems);
    const findings = await agentFindings(agent, repository);
    for (const { level, message } of findings) if (level !== "ok") print(`  To do: ${oneLine(message)}`);
  }
  problems.forEach(warn);
  print("Run your agent and commit; `turnbook explain` then shows the work behind the commit.");
}
