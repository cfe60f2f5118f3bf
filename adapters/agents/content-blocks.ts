/** Messages in the shape of Anthropic's API, which several agents' transcripts keep. */
import type { Message } from "./agent.ts";
import { type Block, blockSchema } from "./schemas.ts";

/** A message's content as blocks. Plain text is one block, and what is no block is left out. */
export function blocksOf(content: unknown): Block[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.flatMap((block) => blockSchema.safeParse(block).data ?? []) : [];
}

/** All the text in a message's or a tool result's content. */
export function textOf(content: unknown): string {
  return blocksOf(content).flatMap(({ text }) => text ?? []).join("\n");
}

/** A message's content as entries of a readable conversation. `speak` gives the entry for a piece of text. */
export function blockMessages(
  content: unknown,
  at: number | null,
  speak: (text: string) => Omit<Message, "at">,
): Message[] {
  return blocksOf(content).flatMap(({ type, text, name, input, content }): Message[] => {
    if (type === "tool_use") return [{ role: "tool_call", text: `${name} ${JSON.stringify(input ?? {})}`, at }];
    if (type === "tool_result") return [{ role: "tool_result", text: textOf(content), at }];
    return text ? [{ ...speak(text), at }] : [];
  });
}
