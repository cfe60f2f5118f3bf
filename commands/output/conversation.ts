import type { Message } from "../../adapters/agents/agent.ts";
import { plural } from "./figures.ts";
import { harmless, oneLine, paint, type Style } from "./terminal.ts";

const SPEAKERS: Record<Message["role"], { label: string; style: Style }> = {
  user: { label: "User", style: "green" },
  assistant: { label: "Agent", style: "cyan" },
  tool_call: { label: "Tool", style: "yellow" },
  tool_result: { label: "Result", style: "dim" },
  system: { label: "System", style: "dim" },
};

const LABEL_WIDTH = 8;
const CLIPPED_LINES = 4;
const CLIPPED_WIDTH = 160;

/**
 * Messages beside their speakers. Every line of text is indented, so none can pass for a speaker or a heading. Prompts
 * and replies are whole; the rest is cut to a few lines unless `full`.
 */
export function conversationLines(messages: Message[], { full = false, ofSubagent = false } = {}): string[] {
  return messages.flatMap(({ role, text }, index) => {
    const { label, style } = SPEAKERS[role];
    const isSpeech = role === "user" || role === "assistant";
    const lines = isSpeech || full ? harmless(text).trimEnd().split("\n") : clipped(text);
    const speaker = paint(style, (role === "user" && ofSubagent ? "Parent" : label).padEnd(LABEL_WIDTH));
    return [
      ...isSpeech || index === 0 ? [""] : [],
      ...lines.map((line, at) =>
        `  ${at === 0 ? speaker : " ".repeat(LABEL_WIDTH)}${style === "dim" ? paint("dim", line) : line}`.trimEnd()
      ),
    ];
  });
}

function clipped(text: string): string[] {
  const lines = text.trim().split("\n");
  const shown = lines.slice(0, CLIPPED_LINES).map((line) => oneLine(line, CLIPPED_WIDTH));
  return lines.length > CLIPPED_LINES ? [...shown, `… ${plural(lines.length - CLIPPED_LINES, "more line")}`] : shown;
}
