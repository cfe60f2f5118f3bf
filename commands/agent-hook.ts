import { writeSync } from "node:fs";
import { readHookInput } from "../adapters/agents/hook-input.ts";
import { type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { refusalMessage } from "../machines/budget/refusals.ts";
import { recordHook } from "../recorder/agent-hook.ts";

/** `hook <agent> <event>`, with the payload on stdin. Its only output is a refusal. */
export async function run(name: AgentName, event: string): Promise<void> {
  const payload = readHookInput();
  const { agent } = await AGENTS[name].agent();
  const observation = agent.observe(event, payload);
  if (!observation) return;
  await recordHook(name, event, observation, ({ reason, halt }) => {
    writeSync(1, `${agent.refusal(refusalMessage(reason), { event, halt })}\n`);
  });
}
