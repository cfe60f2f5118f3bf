/** The limits that a session's subagents share. */

/** The settings that are caps. */
export const CAP_NAMES = ["max_total_cost", "max_total_tokens", "max_total_spawns", "max_task_cost"] as const;

export type CapName = typeof CAP_NAMES[number];

/** The `budget` setting of one file, or the budget in force. */
export type Budget = Partial<Record<CapName, number>> & {
  /** Subagents that are running when a shared dollar or token cap is reached keep their tools. */
  let_running_finish?: boolean;
};

/** Whether it limits anything. */
export function hasCap(budget: Budget | null | undefined): boolean {
  return CAP_NAMES.some((name) => budget?.[name] !== undefined);
}

/** Whether it needs calls to have a price. */
export function capsDollars(budget: Budget): boolean {
  return budget.max_total_cost !== undefined || budget.max_task_cost !== undefined;
}

/** Whether it needs subagents' token figures. */
export function capsUsage(budget: Budget): boolean {
  return capsDollars(budget) || budget.max_total_tokens !== undefined;
}

/** A budget made stricter by one that came with the repository, which can never loosen it. */
export function tightened(own: Budget, shared: Budget): Budget {
  const caps = CAP_NAMES.map((name) => [name, Math.min(own[name] ?? Infinity, shared[name] ?? Infinity)] as const);
  const letsFinish = own.let_running_finish ?? (hasCap(own) ? false : shared.let_running_finish);
  return {
    ...Object.fromEntries(caps.filter(([, cap]) => cap < Infinity)),
    let_running_finish: shared.let_running_finish === false ? false : letsFinish,
  };
}
