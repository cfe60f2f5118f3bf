/** Puts Turnbook into the slots of agents' global settings, and takes it out. No one repository owns those. */
import { join } from "node:path";
import type { Slot } from "../../adapters/agents/agent.ts";
import { type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { Failure } from "../../adapters/failure.ts";
import { applyEdit, revertEdit } from "../../adapters/install/reversible-edit.ts";
import { userFolder } from "../../adapters/user-folders.ts";

export interface SlotChange {
  agent: AgentName;
  slot: Slot;
  file: string;
  changed: boolean;
}

/** Fills the wanted slots that lack our command. One that cannot take it is a problem, and stops nothing else. */
export async function fillSlots(
  agent: AgentName,
  isWanted: (name: string) => boolean,
): Promise<{ filled: SlotChange[]; problems: string[] }> {
  const filled: SlotChange[] = [];
  const problems: string[] = [];
  for (const slot of await slotsOf(agent)) {
    if (!isWanted(slot.name)) continue;
    const edit = slot.edit();
    try {
      if (applyEdit(edit, undoFolder())) filled.push({ agent, slot, file: edit.file, changed: true });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.push(`the ${slot.name} command was left alone: ${error.message}`);
    }
  }
  return { filled, problems };
}

/** Gives each of the agents' slots back as it was found, unless somebody has changed it since. */
export async function emptySlots(agents: AgentName[]): Promise<SlotChange[]> {
  const changes: SlotChange[] = [];
  for (const agent of agents) {
    for (const slot of await slotsOf(agent)) {
      const edit = slot.edit();
      changes.push({ agent, slot, file: edit.file, changed: revertEdit(edit, undoFolder()) });
    }
  }
  return changes;
}

async function slotsOf(agent: AgentName): Promise<Slot[]> {
  return (await AGENTS[agent].setup()).setup.slots ?? [];
}

function undoFolder(): string {
  return join(userFolder(), "undo");
}
