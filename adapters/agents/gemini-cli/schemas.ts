/** What is read of Gemini CLI's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

const anything = z.optional(z.unknown());

export const messageSchema = z.object({
  id: z.string(),
  type: z.string(),
  timestamp: maybeText,
  model: maybeText,
  content: anything,
  /** What the person typed, where the model was sent something else. */
  displayContent: anything,
  thoughts: anything,
  // A call with unreadable figures is still a call, of unknown size.
  tokens: z.catch(
    z.nullish(
      z.object({ input: maybeCount, output: maybeCount, cached: maybeCount, thoughts: maybeCount, tool: maybeCount }),
    ),
    null,
  ),
  toolCalls: z.nullish(z.array(z.object({
    id: z.string(),
    name: z.string(),
    status: maybeText,
    timestamp: maybeText,
    agentId: z.nullish(safeId),
    args: anything,
    result: anything,
    resultDisplay: anything,
  }))),
});

export type ChatMessage = z.infer<typeof messageSchema>;

export const toolInputSchema = z.object({
  file_path: maybeText,
  content: maybeText,
  new_string: maybeText,
  command: maybeText,
  dir_path: maybeText,
  is_background: z.nullish(z.boolean()),
  agent_name: maybeText,
  prompt: maybeText,
});

export type ToolInput = z.infer<typeof toolInputSchema>;

export const payloadSchema = z.object({
  session_id: safeId,
  transcript_path: maybeText,
  cwd: maybeText,
  timestamp: maybeText,
  source: maybeText,
  prompt: maybeText,
  tool_name: maybeText,
  tool_input: z.optional(z.unknown()),
  tool_response: z.catch(z.optional(z.object({ error: z.optional(z.unknown()) })), undefined),
  turnbook_caller: z.optional(z.unknown()),
});

export type Payload = z.infer<typeof payloadSchema>;

/** Who made a tool call, as an exported hook tells it. */
export const callerSchema = z.object({
  callIds: z.array(z.string()),
  subagent: z.optional(z.object({ id: safeId, type: maybeText, description: maybeText, spawnKey: maybeText })),
});

export const resultsSchema = z.array(
  z.object({ functionResponse: z.optional(z.object({ response: z.object({ output: maybeText, error: maybeText }) })) }),
);

export const headerSchema = z.object({ sessionId: safeId });
