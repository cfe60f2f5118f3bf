/** Tells handing out work from reporting back, without the store, which may be what is broken. */
import type { Agent } from "../../adapters/agents/agent.ts";
import type { Observation, Thread } from "../../adapters/agents/facts.ts";

const MAX_DEPTH = 32;

/** Whether the hook asks to start a subagent, or to message anyone but the caller's own ancestors. */
export function isDelegation(agent: Agent, { gate, thread, origin }: Observation): boolean {
  if (gate?.kind !== "revive") return gate?.kind === "spawn";
  if (gate.target === origin?.parent.id) return false;
  let member: Thread | undefined = thread;
  try {
    for (let depth = 0; member?.transcript && depth < MAX_DEPTH; depth++) {
      member = agent.origin?.({ id: member.id, transcript: member.transcript })?.parent;
      if (member?.id === gate.target) return false;
    }
  } catch {
    // Files that cannot be read prove no ancestor.
  }
  return true;
}
