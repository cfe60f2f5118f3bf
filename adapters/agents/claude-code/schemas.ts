/** What is read of Claude Code's hook payloads and files. */
import * as z from "zod/mini";
import { blockSchema, maybeText, safeId } from "../schemas.ts";

export const toolInputSchema = z.object({
  file_path: maybeText,
  notebook_path: maybeText,
  content: maybeText,
  new_string: maybeText,
  command: maybeText,
  run_in_background: z.nullish(z.boolean()),
  description: maybeText,
  subagent_type: maybeText,
  to: maybeText,
  task_id: maybeText,
});

export type ToolInput = z.infer<typeof toolInputSchema>;

export const payloadSchema = z.object({
  session_id: safeId,
  transcript_path: maybeText,
  cwd: maybeText,
  prompt_id: maybeText,
  prompt: maybeText,
  source: maybeText,
  reason: maybeText,
  agent_id: z.nullish(safeId),
  agent_type: maybeText,
  agent_transcript_path: maybeText,
  tool_name: maybeText,
  tool_use_id: maybeText,
  tool_input: z.optional(z.unknown()),
  tool_response: z.catch(z.optional(z.object({ status: maybeText, agentId: z.nullish(safeId) })), undefined),
  background_tasks: z.nullish(z.array(z.object({ id: maybeText, type: maybeText, status: maybeText }))),
});

export type Payload = z.infer<typeof payloadSchema>;

/** `areCounts` checks them once they are all read. */
const figure = z.nullish(z.number());

const usageSchema = z.object({
  input_tokens: figure,
  output_tokens: figure,
  cache_read_input_tokens: figure,
  cache_creation_input_tokens: figure,
  speed: z.optional(z.unknown()),
  cache_creation: z.nullish(z.object({ ephemeral_5m_input_tokens: figure, ephemeral_1h_input_tokens: figure })),
});

export type UsageFields = z.infer<typeof usageSchema>;

const callFields = {
  uuid: maybeText,
  timestamp: maybeText,
  sessionId: maybeText,
  requestId: maybeText,
  requestSessionId: maybeText,
  gitBranch: maybeText,
};

// A call with unreadable figures is still a call, of unknown size.
const messageFields = { id: maybeText, model: maybeText, usage: z.catch(z.nullish(usageSchema), null) };

export const callRowSchema = z.object({ ...callFields, message: z.object(messageFields) });

export const rowSchema = z.object({
  ...callFields,
  promptId: maybeText,
  turnPromptId: maybeText,
  turnOrigin: maybeText,
  isMeta: z.nullish(z.boolean()),
  isSidechain: z.nullish(z.boolean()),
  isCompactSummary: z.nullish(z.boolean()),
  forkedFrom: z.optional(z.unknown()),
  message: z.object({ ...messageFields, content: z.catch(z.union([z.array(blockSchema), z.string()]), []) }),
});

export type CallRow = z.infer<typeof callRowSchema>;

export type Row = z.infer<typeof rowSchema>;

export const progressSchema = z.object({ data: z.object({ agentId: z.nullish(safeId), message: callRowSchema }) });

export const costStateSchema = z.object({ totalCostUSD: z.number().check(z.gte(0)), startTime: z.nullish(z.number()) });

export const metaSchema = z.object({
  agentType: maybeText,
  description: maybeText,
  toolUseId: maybeText,
  parentAgentId: z.nullish(safeId),
});

export const keptRowSchema = z.object({
  type: z.enum(["user", "assistant"]),
  timestamp: maybeText,
  isMeta: z.nullish(z.boolean()),
  message: z.object({ content: z.unknown() }),
});

/** What `resume` restores: only the conversation. Other rows can set the permission mode, which is not a checkpoint's to choose. */
export const resumableSchema = z.union([
  z.looseObject({ type: z.enum(["user", "assistant"]), uuid: z.string(), message: z.looseObject({}) }),
  z.looseObject({ type: z.literal("system"), uuid: z.string(), subtype: z.literal("compact_boundary") }),
]);
