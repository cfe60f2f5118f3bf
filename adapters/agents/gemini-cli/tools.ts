/** Gemini CLI's tools, as hooks and transcripts both name them. */
import type { Origin, Tool } from "../facts.ts";
import { writtenLines } from "../payload.ts";
import { type ToolInput, toolInputSchema } from "./schemas.ts";

export const EDIT_TOOLS = ["write_file", "replace"];
export const SHELL_TOOL = "run_shell_command";
export const SPAWN_TOOL = "invoke_agent";
/** How a subagent hands in its result. */
export const REPORT_TOOL = "complete_task";

/** The arguments that matter here. Other tools may use the same names for anything, and then there are none. */
export function parseToolInput(input: unknown): ToolInput {
  return toolInputSchema.safeParse(input).data ?? {};
}

/** What a tool call does to files. */
export function toolOf(key: string | null, name: string, input: ToolInput): Tool {
  if (input.file_path && EDIT_TOOLS.includes(name)) {
    return { key, edits: [{ path: input.file_path, wrote: writtenLines(input.content ?? input.new_string) }] };
  }
  if (name !== SHELL_TOOL) return { key };
  // Its shell tool empties `core.hooksPath` for every command.
  return { key, shell: { command: input.command ?? "", background: !!input.is_background, skipsGitHooks: true } };
}

/** What a delegation says of its subagent. It has no description, so the prompt's first line stands in. */
export function delegationOf(spawnKey: string, { agent_name, prompt }: ToolInput): Omit<Origin, "parent"> {
  return { type: agent_name, description: prompt?.trim().split("\n", 1)[0], spawnKey };
}
