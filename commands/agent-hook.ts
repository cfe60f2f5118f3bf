import { readHookInput } from "../adapters/agents/hook-input.ts";
import { type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { recordHook } from "../recorder/agent-hook.ts";

/** `hook <agent> <event>`, with the payload on stdin. */
export async function run(name: AgentName, event: string): Promise<void> {
  const payload = readHookInput();
  const { agent } = await AGENTS[name].agent();
  const observation = agent.observe(event, payload);
  if (observation) await recordHook(name, event, observation);
}
