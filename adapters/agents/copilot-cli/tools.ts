/** Copilot CLI's tools, as hooks and transcripts both name them. */
import { digest } from "../../../machines/digest.ts";
import { parseJson } from "../../json-text.ts";
import type { Edit } from "../facts.ts";
import { patchEdits } from "../patch-files.ts";
import { fieldsOf, writtenLines } from "../payload.ts";
import { argumentsSchema, type ToolArguments } from "./schemas.ts";

export const EDIT_TOOLS = ["create", "edit", "str_replace", "str_replace_editor", "apply_patch"];
export const SHELL_TOOLS = ["bash", "powershell"];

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
  const { name, description, prompt } = fieldsOf(fields);
  return `task:${digest(JSON.stringify([name, description, prompt]))}`;
}

/** Whether a prompt is Copilot's own word that a subagent or a command has finished. */
export function isNotification(prompt: string | null | undefined): boolean {
  return !!prompt?.trimStart().startsWith("<system_notification>");
}
