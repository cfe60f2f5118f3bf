import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../folder-listing.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { timeOf } from "../payload.ts";
import { conversationIn, geminiFolder } from "./brain.ts";
import { type Step, stepSchema } from "./schemas.ts";
import { promptText } from "./steps.ts";

/** Each step in its last version. */
function stepsIn(lines: unknown[]): Step[] {
  const steps = lines.flatMap((line) => stepSchema.safeParse(line).data ?? []);
  return [...new Map(steps.map((step) => [`${step.step_index}:${step.created_at}:${step.type}`, step])).values()];
}

function messagesOf(step: Step): Message[] {
  const at = timeOf(step.created_at) ?? null;
  if (step.type === "USER_INPUT") return [{ role: "user", text: promptText(step.content) ?? "", at }];
  const role = step.type === "PLANNER_RESPONSE" ? "assistant" : step.source === "SYSTEM" ? "system" : "tool_result";
  const text = step.content?.replace(/^((Created|Completed) At: .*\n)+/, "").replace(
    /^The following is a <SYSTEM_MESSAGE>.*\s+/,
    "",
  );
  return [
    ...text ? [{ role, text, at } satisfies Message] : [],
    ...(step.tool_calls ?? []).map(({ name, args }): Message => ({
      role: "tool_call",
      text: `${name} ${JSON.stringify(args)}`,
      at,
    })),
  ];
}

export const history: AgentHistory = {
  messages: (lines) => stepsIn(lines).flatMap(messagesOf),
  logs: () =>
    namesIn(geminiFolder()).filter((product) => product.startsWith("antigravity")).flatMap((product) => {
      const brain = join(geminiFolder(), product, "brain");
      return namesIn(brain).map((id) => ({ ...conversationIn(brain, id), sessionId: id }));
    }).filter(({ transcript }) => existsSync(transcript)),
};
