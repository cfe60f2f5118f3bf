import type { SideFiles } from "../agent.ts";
import { brainOf, linkFile } from "./brain.ts";

/** The parent's record that it created a subagent. */
export const sideFiles: SideFiles = (thread) => {
  const { id, origin } = thread;
  const brain = brainOf(thread);
  if (!brain || !origin) return {};
  const subagentDescriptor = { typeName: origin.type, role: origin.description };
  return { [linkFile(brain, origin.parent.id, id)]: { conversationId: id, subagentDescriptor } };
};
