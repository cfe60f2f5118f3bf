import { Failure } from "../../adapters/failure.ts";
import type { Limits } from "../../adapters/inspector/view.ts";
import { sessionByRef } from "../../adapters/store/sessions.ts";
import { refusesDelegation } from "../../machines/budget/rules.ts";
import { budgetInForce } from "../budget/in-force.ts";
import { standingOf } from "../budget/standing.ts";
import type { Recorder } from "../recorder.ts";

/** How a session's subagents stand against the budget that holds now. Null where none is set. */
export async function limitsOf(recorder: Recorder, root: number): Promise<Limits | null> {
  const budget = budgetInForce(recorder.repository, recorder.settings);
  if (budget === null) return null;
  if (budget instanceof Failure) return { cost: null, tokens: null, spawns: null, refusing: "settings_unreadable" };
  const session = sessionByRef(recorder.store, root);
  await recorder.load([session.agent]);
  const standing = standingOf(recorder, session);
  const cap = (used: number, most: number | undefined) => most === undefined ? null : { used, most };
  return {
    cost: cap(standing.cost, budget.max_total_cost),
    tokens: cap(standing.tokens, budget.max_total_tokens),
    spawns: cap(standing.spawns, budget.max_total_spawns),
    refusing: refusesDelegation(budget, standing, 1),
  };
}
