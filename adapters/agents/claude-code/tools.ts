/** Claude Code's tools, as hooks and transcripts both name them. */
import type { Tool } from "../facts.ts";
import { writtenLines } from "../payload.ts";
import { type ToolInput, toolInputSchema } from "./schemas.ts";

export const EDIT_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
export const SHELL_TOOLS = ["Bash", "PowerShell"];
export const SPAWN_TOOLS = ["Agent", "Task", "Workflow"];

/** The arguments that matter here. Other tools may use the same names for anything, and then there are none. */
export function parseToolInput(input: unknown): ToolInput {
  return toolInputSchema.safeParse(input).data ?? {};
}

/** What a tool call does to files. */
export function toolOf(key: string | null, name: string, input: ToolInput): Tool {
  const path = input.file_path ?? input.notebook_path;
  if (path && EDIT_TOOLS.includes(name)) {
    return { key, edits: [{ path, wrote: writtenLines(input.content ?? input.new_string) }] };
  }
  if (!SHELL_TOOLS.includes(name)) return { key };
  return { key, shell: { command: input.command ?? "", background: input.run_in_background ?? false } };
}

/** The id of the task that a prompt reports on, or undefined for a prompt that is no report. */
export function reportingTask(prompt: string): string | null | undefined {
  if (!prompt.trimStart().startsWith("<task-notification>")) return undefined;
  return prompt.match(/<task-id>([^<]+)</)?.[1] ?? null;
}
