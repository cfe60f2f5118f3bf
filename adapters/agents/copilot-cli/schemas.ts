/** What is read of Copilot CLI's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

export const argumentsSchema = z.object({
  path: maybeText,
  file_text: maybeText,
  new_str: maybeText,
  input: maybeText,
  command: maybeText,
  mode: maybeText,
  detach: z.nullish(z.boolean()),
  agent_id: maybeText,
});

export type ToolArguments = z.infer<typeof argumentsSchema>;

export const payloadSchema = z.object({
  sessionId: safeId,
  timestamp: z.nullish(z.number()),
  cwd: maybeText,
  transcriptPath: maybeText,
  prompt: maybeText,
  reason: maybeText,
  agentId: z.nullish(safeId),
  agentType: maybeText,
  parentAgentId: z.nullish(safeId),
  toolName: maybeText,
  toolArgs: z.optional(z.unknown()),
  toolResult: z.nullish(z.object({ resultType: maybeText, textResultForLlm: maybeText })),
});

export type Payload = z.infer<typeof payloadSchema>;

/** One call's figures. Its input includes cache reads and writes. */
export const usageSchema = z.object({
  model: maybeText,
  inputTokens: z.catch(maybeCount, null),
  outputTokens: z.catch(maybeCount, null),
  cacheReadTokens: z.catch(maybeCount, null),
  cacheWriteTokens: z.catch(maybeCount, null),
  timeToFirstTokenMs: z.catch(z.nullish(z.number()), null),
  accounting: z.nullish(z.object({ sourceSessionId: maybeText, sequence: maybeCount })),
});

export type Usage = z.infer<typeof usageSchema>;

export const rowSchema = z.object({
  type: z.string(),
  id: maybeText,
  timestamp: maybeText,
  agentId: z.nullish(safeId),
  data: z.record(z.string(), z.unknown()),
});

export type Row = z.infer<typeof rowSchema>;

export const messageSchema = z.object({
  content: maybeText,
  messageId: maybeText,
  source: maybeText,
  isAutopilotContinuation: z.nullish(z.boolean()),
  toolRequests: z.nullish(
    z.array(z.object({ toolCallId: z.string(), name: z.string(), arguments: z.optional(z.unknown()) })),
  ),
});

export const resultSchema = z.object({
  toolCallId: z.string(),
  success: z.nullish(z.boolean()),
  fileEdits: z.nullish(z.array(z.object({ path: z.string() }))),
  result: z.nullish(z.object({ content: maybeText })),
  error: z.nullish(z.object({ message: maybeText })),
});

export const startSchema = z.object({
  toolCallId: maybeText,
  agentType: maybeText,
  agentDescription: maybeText,
  parentId: z.nullish(safeId),
});

export const firstRowSchema = z.object({ data: z.object({ context: z.object({ branch: maybeText }) }) });

export const usageRowSchema = z.object({ id: z.number(), agent_id: z.nullable(safeId), created_at: z.string() });

export const keptRowSchema = z.object({
  type: z.string(),
  timestamp: maybeText,
  data: z.object({
    content: maybeText,
    summaryContent: maybeText,
    toolRequests: z.nullish(z.array(z.object({ name: z.string(), arguments: z.optional(z.unknown()) }))),
    result: z.nullish(z.object({ content: maybeText })),
    error: z.nullish(z.object({ message: maybeText })),
  }),
});

/**
 * What `resume` restores: only the session's own conversation. Other events can change modes and permissions, which
 * are not a checkpoint's to choose, and what a subagent found is in the result of the call that started it.
 */
export const resumableSchema = z.object({
  type: z.enum(["user.message", "assistant.message", "tool.execution_complete"]),
  id: z.string(),
  timestamp: z.string(),
  agentId: z.optional(z.null()),
  data: z.partial(z.object({
    content: z.unknown(),
    messageId: z.unknown(),
    toolRequests: z.unknown(),
    toolCallId: z.unknown(),
    success: z.unknown(),
    result: z.unknown(),
    error: z.unknown(),
  })),
});
