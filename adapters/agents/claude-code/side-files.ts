import type { SideFiles } from "../agent.ts";

/** The `meta.json` that names a subagent's parent and purpose. */
export const sideFiles: SideFiles = ({ transcript, origin }) => {
  if (!origin) return {};
  const { type: agentType, description, spawnKey: toolUseId, parent, isNested } = origin;
  const meta = { agentType, description, toolUseId, parentAgentId: isNested ? parent.id : null };
  return { [transcript.replace(/\.jsonl$/, ".meta.json")]: meta };
};
