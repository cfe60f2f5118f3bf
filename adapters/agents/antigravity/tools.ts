/** Antigravity's tools, in both generations of names. */
import { digest } from "../../../machines/digest.ts";
import { parseJson } from "../../json-text.ts";
import type { Tool } from "../facts.ts";
import { fieldsOf, writtenLines } from "../payload.ts";
import type { ToolCall } from "./schemas.ts";

export const EDIT_TOOLS = [
  "write_file",
  "edit_file",
  "write_to_file",
  "replace_file_content",
  "multi_replace_file_content",
  "create_file",
  "delete_file",
  "notebook_edit",
];

/** What a subagent was asked to be. */
export interface Role {
  type: string | null;
  description: string | null;
}

/** Old builds and the compact transcript wrap each argument in JSON once more. */
function unwrap(value: unknown): unknown {
  return typeof value === "string" && /^["[]/.test(value) ? parseJson(value) ?? value : value;
}

/** The first of these arguments that is text. */
export function textArgument(args: ToolCall["args"], ...names: string[]): string | null {
  const value = names.map((name) => args[name]).find((value) => typeof value === "string");
  const unwrapped = unwrap(value);
  return typeof unwrapped === "string" ? unwrapped : value ?? null;
}

/** An argument that is a list. */
export function listArgument(args: ToolCall["args"], name: string): unknown[] | null {
  const list = unwrap(args[name]);
  return Array.isArray(list) ? list : null;
}

/** The subagents that an `invoke_subagent` call asks for, in its single or its batch form. */
export function requestedRoles({ args }: ToolCall): Role[] {
  return (listArgument(args, "Subagents") ?? [args]).map((item) => {
    const fields = fieldsOf(item);
    return { type: textArgument(fields, "TypeName"), description: textArgument(fields, "Role") };
  });
}

/** What a tool call does to files. */
export function effectOf({ name, args }: ToolCall): Omit<Tool, "key"> {
  if (name === "run_command") return { shell: { command: textArgument(args, "CommandLine") ?? "" } };
  const path = EDIT_TOOLS.includes(name) && textArgument(args, "Path", "TargetFile");
  if (!path) return {};
  const text = textArgument(args, "Content", "Replacement", "CodeContent", "ReplacementContent");
  return { edits: [{ path, wrote: writtenLines(text) }] };
}

/** The transcript has no call ids and a rewind reuses step indexes, so an edit is known by its step and its content. */
export function editKey(step: number, edits: Tool["edits"]): string {
  return `${step}:${digest(JSON.stringify(edits))}`;
}

/** Stands for what an `invoke_subagent` call asks for, and holds none of its text. */
export function spawnDigest(call: ToolCall): number {
  return digest(JSON.stringify(requestedRoles(call)));
}
