/** The steps of an Antigravity transcript, and how a tool's result is paired with its call. */
import type { Step, ToolCall } from "./schemas.ts";

const NOT_A_RESULT = [
  "USER_INPUT",
  "SYSTEM_MESSAGE",
  "ERROR_MESSAGE",
  "CHECKPOINT",
  "CONVERSATION_HISTORY",
  "EPHEMERAL_MESSAGE",
];

/**
 * Follows one step. Results carry no ids and come in call order, so this gives what `remember` made of the call that
 * the step answers.
 */
export function followStep<T>(step: Step, open: T[], remember: (call: ToolCall) => T): T | undefined {
  if (step.type !== "PLANNER_RESPONSE") return NOT_A_RESULT.includes(step.type) ? undefined : open.shift();
  open.splice(0, open.length, ...(step.tool_calls ?? []).map(remember));
}

/** The ids that a spawn's result lists, in the order of its roles. Any other tool's output can quote such a text. */
export function createdIds({ status, content }: Step): string[] {
  if (status === "ERROR" || !content || !/Created the following subagents?/.test(content)) return [];
  return Array.from(content.matchAll(/"conversationId":\s*"([^"]*)"/g), ([, id]) => id!);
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
