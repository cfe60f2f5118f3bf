/** Cursor's tools, as its hooks name them. */
import type { Tool } from "../facts.ts";
import type { ToolInput } from "./schemas.ts";

export const EDIT_TOOLS = ["Write", "StrReplace", "Delete"];
export const SPAWN_TOOLS = ["Task", "Subagent"];

/** What a tool call does to files. */
export function toolOf(key: string | null, name: string, input: ToolInput): Tool {
  if (name === "Shell") return { key, shell: { command: input.command ?? "" } };
  const path = input.file_path ?? input.path;
  return path && EDIT_TOOLS.includes(name) ? editOf(path) : { key };
}

/** `afterFileEdit` has no call id, so every hook of an edit goes without, and the file alone ties them together. */
export function editOf(path: string): Tool {
  return { key: null, edits: [{ path }] };
}
