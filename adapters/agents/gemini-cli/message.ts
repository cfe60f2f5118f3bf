/** A message in Gemini CLI's transcripts. It is written again, whole, each time it changes. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../payload.ts";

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

export type ToolCall = NonNullable<ChatMessage["toolCalls"]>[number];

/** Whether the tool call has its outcome. */
export function isOver({ status }: ToolCall): boolean {
  return status === "success" || status === "error" || status === "cancelled";
}

/** The texts in a message's content, which is a string or a list of parts. */
export function textsOf(content: unknown): string[] {
  return [content].flat().flatMap((part) => {
    const text = typeof part === "object" && part !== null && "text" in part ? part.text : part;
    return typeof text === "string" && text ? [text] : [];
  });
}
