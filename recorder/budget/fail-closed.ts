/** The answer to a hook whose check could not be carried out. */
import type { Agent } from "../../adapters/agents/agent.ts";
import type { Observation } from "../../adapters/agents/facts.ts";
import { findRepository, type Repository } from "../../adapters/git/repository.ts";
import { isEnabled, storePaths } from "../../adapters/store/paths.ts";
import { isStoreFault } from "../../adapters/store/store.ts";
import type { Refusal } from "../../machines/budget/refusals.ts";
import { isDelegation } from "./delegation.ts";
import { budgetInForce } from "./in-force.ts";

/** Refuses a delegation where a budget is set, and nothing else. With no `home`, the working folder stands for it. */
export function failClosed(
  agent: Agent,
  observation: Observation,
  home: Repository | null,
  error: unknown,
): Refusal | null {
  if (!isDelegation(agent, observation) || !mayHaveBudget(home)) return null;
  return { reason: isStoreFault(error) ? "store_unreadable" : "check_failed", halt: false };
}

function mayHaveBudget(home: Repository | null): boolean {
  const repository = home ?? findRepository(process.cwd());
  if (!repository || !isEnabled(storePaths(repository.commonDir))) return false;
  try {
    return budgetInForce(repository) !== null;
  } catch {
    // Only marks that exist and cannot be read make it throw.
    return true;
  }
}
