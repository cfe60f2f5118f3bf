/** Droid's tools, as hooks and transcripts both name them. */
import { digest } from "../../../machines/digest.ts";
import type { Tool } from "../facts.ts";
import { patchEdits, patchHeaders } from "../patch-files.ts";
import { writtenLines } from "../payload.ts";
import { type ToolInput, toolInputSchema } from "./schemas.ts";

export const EDIT_TOOLS = ["Create", "Edit", "ApplyPatch", "Write", "MultiEdit", "NotebookEdit"];

/** The arguments that matter here. Other tools may use the same names for anything, and then there are none. */
export function parseToolInput(input: unknown): ToolInput {
  return typeof input === "string" ? { input } : toolInputSchema.safeParse(input).data ?? {};
}

/** The arguments without what they write. */
export function withoutContents({ content: _, new_str: __, input, patch, ...rest }: ToolInput): ToolInput {
  const text = input ?? patch;
  return text ? { ...rest, patch: patchHeaders(text) } : rest;
}

/** What a tool call does to files. */
export function toolOf(key: string | null, name: string, input: ToolInput): Tool {
  if (name === "Execute") {
    const command = input.command ?? "";
    // Commands that shared a key would be one long run, and claim what the person changed between them.
    return { key: key ?? `command:${digest(command)}`, shell: { command } };
  }
  if (name === "ApplyPatch") return { key, edits: patchEdits(input.input ?? input.patch ?? "") };
  const path = input.file_path ?? input.notebook_path;
  if (!path || !EDIT_TOOLS.includes(name)) return { key };
  return { key, edits: [{ path, wrote: writtenLines(input.content ?? input.new_str) }] };
}

/** The person's words in a message, without what Droid adds for the model. Empty where nobody typed anything. */
export function promptText(text: string): string {
  return text.replace(/<(system-reminder|system-notification)>[^]*?(<\/\1>|$)/g, "").trim();
}
