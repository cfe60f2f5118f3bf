/** OpenCode's tools, as the plugin and the database both name them. */
import { digest } from "../../../machines/digest.ts";
import type { Tool } from "../facts.ts";
import { patchEdits, patchHeaders } from "../patch-files.ts";
import { writtenLines } from "../payload.ts";
import { type ToolArgs, toolArgsSchema } from "./schemas.ts";

export const EDIT_TOOLS = ["write", "edit", "multiedit", "apply_patch"];
export const SHELL_TOOL = "bash";
export const SPAWN_TOOL = "task";

/** The arguments that matter here. Other tools may use the same names for anything, and then there are none. */
export function parseArgs(input: unknown): ToolArgs {
  return toolArgsSchema.safeParse(input).data ?? {};
}

/** The arguments without the files' contents. */
export function briefArgs(args: ToolArgs): ToolArgs {
  return {
    ...args,
    content: undefined,
    newString: undefined,
    patchText: args.patchText && patchHeaders(args.patchText),
  };
}

/** What a tool call does to files. */
export function toolOf(callId: string, name: string, args: ToolArgs): Tool & { key: string } {
  // The id is the provider's, and some providers count from zero in every response.
  const key = `${callId}:${digest(JSON.stringify(args).slice(0, 4000)).toString(36)}`;
  if (name === SHELL_TOOL) return { key, shell: { command: args.command ?? "" } };
  if (!EDIT_TOOLS.includes(name)) return { key };
  if (!args.filePath) return { key, edits: patchEdits(args.patchText ?? "") };
  return { key, edits: [{ path: args.filePath, wrote: writtenLines(args.content ?? args.newString) }] };
}
