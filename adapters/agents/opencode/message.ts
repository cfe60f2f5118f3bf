/** OpenCode's messages and their parts, in the shape that `opencode export` prints. */
import * as z from "zod/mini";
import { maybeCount, maybeText } from "../payload.ts";

const maybeFlag = z.nullish(z.boolean());

export const partSchema = z.object({
  type: z.string(),
  text: maybeText,
  /** OpenCode wrote the text, not the person. */
  synthetic: maybeFlag,
  /** Of a slash command that runs as a subagent. */
  prompt: maybeText,
  tool: maybeText,
  callID: maybeText,
  state: z.optional(z.object({
    status: z.string(),
    input: z.optional(z.unknown()),
    output: maybeText,
    error: maybeText,
    time: z.optional(z.object({ end: maybeCount })),
  })),
});

export type Part = z.infer<typeof partSchema>;

export const infoSchema = z.object({
  id: z.string(),
  role: z.string(),
  time: z.object({ created: z.number(), completed: maybeCount }),
  modelID: maybeText,
  providerID: maybeText,
  // A call with unreadable figures is still a call, of unknown size.
  tokens: z.catch(
    z.nullish(z.object({
      input: maybeCount,
      output: maybeCount,
      reasoning: maybeCount,
      cache: z.nullish(z.object({ read: maybeCount, write: maybeCount })),
    })),
    null,
  ),
});

export type Info = z.infer<typeof infoSchema>;

/** A kept line: one message. */
export function messageSchema() {
  return z.object({ info: infoSchema, parts: z.array(partSchema) });
}

/** What the person asked for in a user message. Empty where OpenCode wrote all of it. */
export function promptIn(parts: Part[]): string {
  return parts.flatMap(({ text, prompt, synthetic }) => !synthetic && (text ?? prompt) || []).join("\n");
}
