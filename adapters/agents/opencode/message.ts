/** OpenCode's messages and their parts, in the shape that `opencode export` prints. */
import type { Part } from "./schemas.ts";

/** What the person asked for in a user message. Empty where OpenCode wrote all of it. */
export function promptIn(parts: Part[]): string {
  return parts.flatMap(({ text, prompt, synthetic }) => !synthetic && (text ?? prompt) || []).join("\n");
}
