/** What is read of Antigravity's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

const toolCallSchema = z.object({
  name: z.string(),
  id: maybeText,
  args: z.catch(z.record(z.string(), z.unknown()), {}),
});

export type ToolCall = z.infer<typeof toolCallSchema>;

const maybeNumber = z.nullish(z.number());

export const payloadSchema = z.object({
  conversationId: safeId,
  transcriptPath: maybeText,
  cwd: maybeText,
  workspacePaths: z.nullish(z.array(z.string())),
  modelName: maybeText,
  lastUserInput: maybeText,
  invocationNum: maybeNumber,
  initialNumSteps: maybeNumber,
  stepIdx: maybeNumber,
  toolCall: z.nullish(toolCallSchema),
  error: maybeText,
  terminationReason: maybeText,
  fullyIdle: z.nullish(z.boolean()),
});

export type Payload = z.infer<typeof payloadSchema>;

/** A call with unreadable figures is still a call, of unknown size. */
const figure = z.catch(maybeCount, null);

export const stepSchema = z.object({
  step_index: z.number(),
  type: z.string(),
  source: maybeText,
  status: maybeText,
  created_at: maybeText,
  content: maybeText,
  model: maybeText,
  input_tokens: figure,
  cache_read_tokens: figure,
  cache_write_tokens: figure,
  output_tokens: figure,
  tool_calls: z.catch(z.nullish(z.array(toolCallSchema)), null),
});

export type Step = z.infer<typeof stepSchema>;

const count = z.int().check(z.gte(0));

/** One line of the title feed. */
export const snapshotSchema = z.object({
  at: z.number(),
  /** The conversation's output so far. */
  total: z.nullable(count),
  /** The latest call's input, cache reads, cache writes and output. */
  call: z.nullable(z.tuple([count, count, count, count])),
});

export type Snapshot = z.infer<typeof snapshotSchema>;

/** What the title command is given. */
export const titleSchema = z.object({
  conversation_id: z.string(),
  // `total_input_tokens` is left out: it is how full the context is, not what was used.
  context_window: z.object({
    total_output_tokens: maybeCount,
    current_usage: z.nullish(z.object({
      input_tokens: maybeCount,
      cache_read_input_tokens: maybeCount,
      cache_creation_input_tokens: maybeCount,
      output_tokens: maybeCount,
    })),
  }),
});

/** The file in which a parent names one of its subagents. */
export const linkSchema = z.object({
  conversationId: z.string(),
  subagentDescriptor: z.nullish(z.object({ typeName: maybeText, role: maybeText })),
});
