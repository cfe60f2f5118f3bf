/** What is read of Codex's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

export const payloadSchema = z.object({
  session_id: safeId,
  transcript_path: maybeText,
  cwd: maybeText,
  model: maybeText,
  turn_id: maybeText,
  prompt: maybeText,
  source: maybeText,
  agent_id: z.nullish(safeId),
  agent_type: maybeText,
  agent_transcript_path: maybeText,
  tool_name: maybeText,
  tool_use_id: maybeText,
  parent_tool_use_id: maybeText,
  // Other tools may use the same names for anything.
  tool_input: z.catch(z.optional(z.object({ command: maybeText, target: maybeText, id: maybeText })), undefined),
});

export type Payload = z.infer<typeof payloadSchema>;

export const rowSchema = z.object({
  timestamp: maybeText,
  ordinal: maybeCount,
  type: maybeText,
  payload: z.catch(
    z.object({
      type: maybeText,
      turn_id: maybeText,
      name: maybeText,
      call_id: maybeText,
      item: z.optional(z.unknown()),
      error: z.optional(z.unknown()),
      output: z.optional(z.unknown()),
    }),
    {},
  ),
});

export type Row = z.infer<typeof rowSchema>;

export const usageRowSchema = z.object({
  timestamp: maybeText,
  ordinal: maybeCount,
  payload: z.object({
    thread_id: maybeText,
    response_id: maybeText,
    model: maybeText,
    // A call with unreadable figures is still a call, of unknown size.
    usage: z.catch(
      z.nullish(z.object({
        input_tokens: maybeCount,
        cached_input_tokens: maybeCount,
        cache_write_input_tokens: maybeCount,
        output_tokens: maybeCount,
      })),
      null,
    ),
  }),
});

export const itemSchema = z.object({
  type: z.string(),
  id: maybeText,
  status: maybeText,
  content: z.catch(z.array(z.object({ text: maybeText })), []),
  changes: z.optional(z.unknown()),
  kind: z.optional(z.unknown()),
  tool: maybeText,
  prompt: maybeText,
  agent_thread_id: z.nullish(safeId),
  receiver_thread_ids: z.nullish(z.array(safeId)),
});

export const changesSchema = z.record(
  z.string(),
  z.object({ content: maybeText, type: maybeText, unified_diff: maybeText, move_path: maybeText }),
);

/** A `session_meta` line, without the system prompt. */
export const metaSchema = z.object({
  timestamp: maybeText,
  ordinal: maybeCount,
  type: z.literal("session_meta"),
  payload: z.object({
    id: safeId,
    session_id: z.nullish(safeId),
    parent_thread_id: z.nullish(safeId),
    forked_from_id: z.nullish(safeId),
    agent_path: maybeText,
    agent_role: maybeText,
    cwd: maybeText,
    git: z.nullish(z.object({ branch: maybeText })),
    subagent_history_start_ordinal: maybeCount,
  }),
});

export type Meta = z.infer<typeof metaSchema>["payload"];

const parts = z.catch(z.array(z.object({ text: maybeText })), []);

const keptItemSchema = z.object({
  type: z.string(),
  content: parts,
  command: z.catch(z.array(z.string()), []),
  aggregated_output: maybeText,
  changes: z.catch(z.record(z.string(), z.unknown()), {}),
  stdout: maybeText,
  stderr: maybeText,
  server: maybeText,
  tool: maybeText,
  arguments: z.optional(z.unknown()),
  result: z.catch(z.nullish(z.object({ content: parts })), null),
  query: maybeText,
});

export type KeptItem = z.infer<typeof keptItemSchema>;

export const keptRowSchema = z.object({
  timestamp: maybeText,
  payload: z.object({
    type: z.string(),
    item: z.optional(keptItemSchema),
    content: parts,
    name: maybeText,
    arguments: maybeText,
    output: z.catch(maybeText, null),
  }),
});

export type KeptRow = z.infer<typeof keptRowSchema>;
