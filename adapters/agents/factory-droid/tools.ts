/** Droid's tools, as hooks and transcripts both name them. */
import * as z from "zod/mini";
import { digest } from "../../../machines/digest.ts";
import type { Tool } from "../facts.ts";
import { patchEdits, patchHeaders } from "../patch-files.ts";
import { maybeText, writtenLines } from "../payload.ts";

export const EDIT_TOOLS = ["Create", "Edit", "ApplyPatch", "Write", "MultiEdit", "NotebookEdit"];

const toolInput = z.object({
  file_path: maybeText,
  notebook_path: maybeText,
  content: maybeText,
  new_str: maybeText,
  input: maybeText,
  patch: maybeText,
  command: maybeText,
  resume: maybeText,
  task_id: maybeText,
});

export type ToolInput = z.infer<typeof toolInput>;

/** The arguments that matter here. Other tools may use the same names for anything, and then there are none. */
export function parseToolInput(input: unknown): ToolInput {
  return typeof input === "string" ? { input } : toolInput.safeParse(input).data ?? {};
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
