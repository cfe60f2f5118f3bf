/** The steps of an Antigravity transcript, and how a tool's result is paired with its call. */
import * as z from "zod/mini";
import type { Edit } from "../facts.ts";
import { maybeCount, maybeText } from "../payload.ts";
import { isConversationId } from "./brain.ts";
import { effectOf, requestedRoles, type Role, textArgument, toolCallSchema } from "./tools.ts";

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

/** What is remembered of a tool call until its result comes. */
export interface OpenCall {
  edits?: Edit[];
  roles?: Role[];
  recipient?: string | null;
}

const NOT_A_RESULT = [
  "USER_INPUT",
  "SYSTEM_MESSAGE",
  "ERROR_MESSAGE",
  "CHECKPOINT",
  "CONVERSATION_HISTORY",
  "EPHEMERAL_MESSAGE",
];

/** Follows one step. Results carry no ids and come in call order, so this gives the call that the step answers. */
export function followStep(step: Step, open: OpenCall[]): OpenCall | undefined {
  if (step.type !== "PLANNER_RESPONSE") return NOT_A_RESULT.includes(step.type) ? undefined : open.shift();
  open.length = 0;
  for (const call of step.tool_calls ?? []) {
    if (call.name === "invoke_subagent") open.push({ roles: requestedRoles(call) });
    else if (call.name === "send_message") open.push({ recipient: textArgument(call.args, "Recipient") });
    else open.push({ edits: effectOf(call).edits });
  }
}

/** The subagents that a step says were created. Any tool's output can quote such a text, so only a spawn's counts. */
export function createdBy(step: Step, call: OpenCall | undefined): (Role & { id: string })[] {
  const { roles } = call ?? {};
  if (!roles || step.status === "ERROR" || !/Created the following subagents?/.test(step.content ?? "")) return [];
  return [...step.content!.matchAll(/"conversationId":\s*"([^"]*)"/g)]
    .map(([, id], index) => ({ id: id!, type: null, description: null, ...roles[index] }))
    .filter(({ id }) => isConversationId(id));
}

/** The conversations whose messages a system step delivers. */
export function sendersOf({ type, content }: Step): string[] {
  if (type !== "SYSTEM_MESSAGE" || !content) return [];
  return [...content.matchAll(/\[Message\] (?:timestamp=\S+ )?sender=(\S+)/g)].map(([, sender]) => sender!);
}

/** The person's words in a prompt, without the metadata that Antigravity wraps them in. */
export function promptText(content: string | null | undefined): string | null {
  return (content?.match(/<USER_REQUEST>([^]*)<\/USER_REQUEST>/)?.[1] ?? content)?.trim() || null;
}
