/** What is read of Cursor's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

const toolInputSchema = z.object({
  file_path: maybeText,
  path: maybeText,
  command: maybeText,
  resume: maybeText,
});

export type ToolInput = z.infer<typeof toolInputSchema>;

/** A turn with unreadable figures is still a turn, of unknown size. */
const figure = z.catch(maybeCount, null);

const maybeList = z.nullish(z.array(z.string()));

export const payloadSchema = z.object({
  conversation_id: safeId,
  generation_id: maybeText,
  model: maybeText,
  model_id: maybeText,
  workspace_roots: maybeList,
  transcript_path: maybeText,
  cwd: maybeText,
  prompt: maybeText,
  tool_name: maybeText,
  tool_use_id: maybeText,
  tool_input: z.catch(toolInputSchema, {}),
  file_path: maybeText,
  status: maybeText,
  // Not a `safeId`: it holds a newline.
  subagent_id: z.nullish(z.string().check(z.maxLength(200))),
  subagent_type: maybeText,
  tool_call_id: maybeText,
  task: maybeText,
  description: maybeText,
  modified_files: maybeList,
  input_tokens: figure,
  output_tokens: figure,
  cache_read_tokens: figure,
  cache_write_tokens: figure,
});

export type Payload = z.infer<typeof payloadSchema>;

export const rowSchema = z.object({
  role: maybeText,
  type: maybeText,
  status: maybeText,
  message: z.nullish(z.object({ content: z.optional(z.unknown()) })),
});
