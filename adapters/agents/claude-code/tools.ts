/** Claude Code's tools, as hooks and transcripts both name them. */
import * as z from "zod/mini";
import type { Tool } from "../facts.ts";
import { maybeText, writtenLines } from "../payload.ts";

export const EDIT_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
export const SHELL_TOOLS = ["Bash", "PowerShell"];
export const SPAWN_TOOLS = ["Agent", "Task", "Workflow"];

const toolInput = z.object({
  file_path: maybeText,
  notebook_path: maybeText,
  content: maybeText,
  new_string: maybeText,
  command: maybeText,
  run_in_background: z.nullish(z.boolean()),
  description: maybeText,
  subagent_type: maybeText,
  to: maybeText,
  task_id: maybeText,
});

export type ToolInput = z.infer<typeof toolInput>;

/** The arguments that matter here. Other tools may use the same names for anything, and then there are none. */
export function parseToolInput(input: unknown): ToolInput {
  return toolInput.safeParse(input).data ?? {};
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
