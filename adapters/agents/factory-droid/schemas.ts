/** What is read of Factory Droid's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

export const toolInputSchema = z.object({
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

export type ToolInput = z.infer<typeof toolInputSchema>;

export const payloadSchema = z.object({
  session_id: safeId,
  transcript_path: maybeText,
  cwd: maybeText,
  calling_session_id: z.catch(z.optional(safeId), undefined),
  source: maybeText,
  reason: maybeText,
  prompt: maybeText,
  has_images: z.nullish(z.boolean()),
  notification_type: maybeText,
  tool_name: maybeText,
  tool_use_id: maybeText,
  tool_input: z.optional(z.unknown()),
  tool_response: z.catch(z.optional(z.object({ success: z.boolean() })), undefined),
});

export type Payload = z.infer<typeof payloadSchema>;

export const rowSchema = z.object({
  type: maybeText,
  id: maybeText,
  timestamp: maybeText,
  message: z.nullish(z.object({ role: maybeText, content: z.optional(z.unknown()) })),
});

/** The first line of a Worker's transcript. */
export const workerStartSchema = z.object({
  type: z.literal("session_start"),
  callingSessionId: safeId,
  callingToolUseId: maybeText,
  sessionTitle: maybeText,
});

// `inclusiveTokenUsage` would count Workers twice, and `thinkingTokens` is a part of `outputTokens`.
export const counterSchema = z.object({
  model: maybeText,
  tokenUsage: z.object({
    inputTokens: maybeCount,
    outputTokens: maybeCount,
    cacheCreationTokens: maybeCount,
    cacheReadTokens: maybeCount,
  }),
});
