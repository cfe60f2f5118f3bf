/** Why a call is refused, and what the model is told. */

const CAUSES = {
  shared_budget: "the subagents' shared budget is spent",
  shared_budget_tokens: "the subagents' shared tokens are spent",
  spawn_limit: "this would be more subagents than the session may start",
  task_budget: "this subagent's own budget is spent",
  unpriced_usage: "a subagent used a model with no known price, so the budget cannot be checked",
  usage_unreported: "this agent reports no usage for subagents, so the budget cannot be checked",
  store_unreadable: "the record of spending cannot be read, so the budget cannot be checked",
  settings_unreadable: "the budget's settings cannot be read",
  check_failed: "the budget check failed",
};

export type Reason = keyof typeof CAUSES;

export interface Refusal {
  reason: Reason;
  /** End the subagent, where the agent allows that. */
  halt: boolean;
}

/** The text for the model. It depends on nothing but the reason, so it can leak nothing. */
export function refusalMessage(reason: Reason): string {
  return `Turnbook refused this call (${reason}): ${CAUSES[reason]}. Do not retry it, and go on without delegating. ` +
    "If you are a subagent, report what you have and finish.";
}
