/** Copilot CLI's tools, as hooks and transcripts both name them. */
import * as z from "zod/mini";
import { digest } from "../../../machines/digest.ts";
import { parseJson } from "../../json-text.ts";
import type { Edit } from "../facts.ts";
import { patchEdits } from "../patch-files.ts";
import { maybeText, writtenLines } from "../payload.ts";

export const EDIT_TOOLS = ["create", "edit", "str_replace", "str_replace_editor", "apply_patch"];
export const SHELL_TOOLS = ["bash", "powershell"];

const argumentsSchema = z.lazy(() =>
  z.object({
    path: maybeText,
    file_text: maybeText,
    new_str: maybeText,
    input: maybeText,
    command: maybeText,
    mode: maybeText,
    detach: z.nullish(z.boolean()),
    agent_id: maybeText,
  })
);

export type ToolArguments = z.infer<typeof argumentsSchema>;

/** The arguments that matter here, with a patch as `input`. Other tools may use the same names for anything. */
export function parseArguments(given: unknown): ToolArguments {
  if (given === undefined) return {};
  const fields = typeof given === "string" ? parseJson(given) ?? { input: given } : given;
  return argumentsSchema.safeParse(fields).data ?? {};
}

/** The files that a tool call changes. */
export function editsOf(name: string, { path, file_text, new_str, input, command }: ToolArguments): Edit[] {
  if (name === "apply_patch") return patchEdits(input ?? "");
  if (!path || !EDIT_TOOLS.includes(name) || command === "view") return [];
  return [{ path, wrote: writtenLines(file_text ?? new_str) }];
}

/** Stands for a `task` call in hooks and the transcript alike, since only the transcript has its id. */
export function taskKey(given: unknown): string {
  const fields = typeof given === "string" ? parseJson(given) : given;
  const { name, description, prompt } = z.record(z.string(), z.unknown()).safeParse(fields).data ?? {};
  return `task:${digest(JSON.stringify([name, description, prompt]))}`;
}

/** Whether a prompt is Copilot's own word that a subagent or a command has finished. */
export function isNotification(prompt: string | null | undefined): boolean {
  return !!prompt?.trimStart().startsWith("<system_notification>");
}
