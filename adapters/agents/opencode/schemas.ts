/** What is read of OpenCode's hook payloads and files. */
import * as z from "zod/mini";
import { maybeCount, maybeText, safeId } from "../schemas.ts";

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
export const messageSchema = z.object({ info: infoSchema, parts: z.array(partSchema) });

export const toolArgsSchema = z.object({
  filePath: maybeText,
  content: maybeText,
  newString: maybeText,
  patchText: maybeText,
  command: maybeText,
  workdir: maybeText,
  description: maybeText,
  subagent_type: maybeText,
  task_id: maybeText,
});

export type ToolArgs = z.infer<typeof toolArgsSchema>;

export const payloadSchema = z.object({
  sessionID: safeId,
  directory: maybeText,
  /** These three are known for a subagent that began while the plugin ran. */
  parentID: z.nullish(safeId),
  agent: maybeText,
  title: maybeText,
  /** The user message that opened the turn. */
  messageID: maybeText,
  parts: z.optional(z.array(partSchema)),
  tool: maybeText,
  callID: maybeText,
  args: z.optional(z.unknown()),
  /** The subagent that a `task` call ran. */
  taskID: z.nullish(safeId),
  failed: z.optional(z.boolean()),
});

export type Payload = z.infer<typeof payloadSchema>;
