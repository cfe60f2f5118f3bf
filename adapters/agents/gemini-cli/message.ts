/** A message in Gemini CLI's transcripts. It is written again, whole, each time it changes. */
import type { ChatMessage } from "./schemas.ts";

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
