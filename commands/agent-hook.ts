import { writeSync } from "node:fs";
import { readHookInput } from "../adapters/agents/hook-input.ts";
import { type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { findRepository, type Repository } from "../adapters/git/repository.ts";
import { type Refusal, refusalMessage } from "../machines/budget/refusals.ts";
import { homeFor } from "../recorder/home.ts";

/** `hook <agent> <event>`, with the payload on stdin. Its only output is a refusal. */
export async function run(name: AgentName, event: string): Promise<void> {
  const payload = readHookInput();
  const { agent } = await AGENTS[name].agent();
  const observation = agent.observe(event, payload);
  if (!observation) return;
  const refuse = (refusal: Refusal | null) => {
    if (refusal) writeSync(1, `${agent.refusal(refusalMessage(refusal.reason), { event, halt: refusal.halt })}\n`);
  };

  let here: Repository | null = null;
  let home: Repository | null;
  try {
    here = findRepository(observation.cwd);
    home = homeFor(name, observation, here);
  } catch (error) {
    refuse((await import("../recorder/budget/fail-closed.ts")).failClosed(agent, observation, here, error));
    throw error;
  }
  // Hooks in an agent's user settings run in every folder, and most need no recorder.
  if (!home) return;
  const { recordHook } = await import("../recorder/agent-hook.ts");
  await recordHook({ agent: name, event, observation }, { home, here }, refuse);
}
