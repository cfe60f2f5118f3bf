/** What a budget allows. */
import { type Budget, capsDollars, capsUsage } from "./caps.ts";
import type { Reason } from "./refusals.ts";

/** What a session's subagents have consumed together. */
export interface Spend {
  /** In US dollars at list prices, with what was added from outside. */
  cost: number;
  tokens: number;
}

/** A session's standing against its budget. */
export interface Standing extends Spend {
  spawns: number;
  /** The subagents' calls that have no price, and those that have no token figures. */
  unpricedCalls: number;
  unknownCalls: number;
  /** The agent gives no token figures for its subagents. */
  isUnmetered: boolean;
}

/** A subagent that wants to go on. */
export interface Worker {
  /** Of its own calls. */
  cost: number;
  /** Set where it started without admission: which subagent it was, and what had been spent by then. */
  unadmitted: { place: number; spentBefore(): Spend } | null;
}

/** Why no more work may be handed to subagents, or null. A revival starts none, so its `count` is 0. */
export function refusesDelegation(budget: Budget, standing: Standing, count: number): Reason | null {
  const spent = spentCap(budget, standing);
  if (spent) return spent;
  if (count > 0 && standing.spawns + count > (budget.max_total_spawns ?? Infinity)) return "spawn_limit";
  if (capsUsage(budget) && standing.isUnmetered) return "usage_unreported";
  return capsDollars(budget) && standing.unpricedCalls > 0 ? "unpriced_usage" : null;
}

/** Why a subagent may use no more tools, or null. */
export function stopsWorker(budget: Budget, spend: Spend, { cost, unadmitted }: Worker): Reason | null {
  // Only a subagent that started in time is let finish.
  const counted = budget.let_running_finish ? unadmitted?.spentBefore() : spend;
  const spent = counted && spentCap(budget, counted);
  if (spent) return spent;
  if (exceedsTaskCap(budget, cost)) return "task_budget";
  return unadmitted && unadmitted.place > (budget.max_total_spawns ?? Infinity) ? "spawn_limit" : null;
}

/** Whether, with at most this many subagents, no verdict depends on their number or on which of them were admitted. */
export function isClearOfSpawnCap(budget: Budget, atMost: number): boolean {
  return !budget.let_running_finish && atMost <= (budget.max_total_spawns ?? Infinity);
}

/** Whether one subagent's own cost has reached its cap. */
export function exceedsTaskCap(budget: Budget, cost: number): boolean {
  return cost >= (budget.max_task_cost ?? Infinity);
}

/** The shared dollar or token cap that has been reached, or null. */
export function spentCap(budget: Budget, { cost, tokens }: Spend): Reason | null {
  if (cost >= (budget.max_total_cost ?? Infinity)) return "shared_budget";
  return tokens >= (budget.max_total_tokens ?? Infinity) ? "shared_budget_tokens" : null;
}

/**
 * Whether a stopped subagent has had its chance to report. One model call can ask for several tools before it sees any
 * answer, so a few refusals alone do not show that it ignores them.
 */
export function keepsTrying(earlierRefusals: number, callsSinceFirst: number): boolean {
  return earlierRefusals >= 8 || earlierRefusals >= 2 && callsSinceFirst >= 2;
}
