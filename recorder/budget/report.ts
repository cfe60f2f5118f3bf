/** Sessions' standings as `budget --json` lists them. */
import { AGENTS } from "../../adapters/agents/list.ts";
import {
  hasNeverDelegated,
  refusalCounts,
  spendBetween,
  type SubagentSpend,
  subagentSpend,
  unpricedModels,
} from "../../adapters/store/budget.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import { type Budget, capsDollars, capsUsage } from "../../machines/budget/caps.ts";
import type { Reason } from "../../machines/budget/refusals.ts";
import { refusesDelegation, spentCap } from "../../machines/budget/rules.ts";
import { roundDollars } from "../../machines/usage.ts";
import type { Recorder } from "../recorder.ts";
import { headcountOf, standingOf } from "./standing.ts";

export interface BudgetReport {
  session_id: string;
  /** What its subagents' priced calls cost at list prices, with what was added from outside. */
  cumulative_cost: number;
  max_total_cost: number | null;
  remaining: number | null;
  spawns: number;
  max_total_spawns: number | null;
  tokens: number;
  max_total_tokens: number | null;
  max_task_cost: number | null;
  /** A shared cap on dollars, tokens or spawns is reached. */
  exhausted: boolean;
  /** Why a new subagent would be refused now. */
  refusing: Reason | null;
  /** The subagents' calls that `cumulative_cost` leaves out, for want of a price or of token figures. */
  unpriced_calls: number;
  unknown_calls: number;
  /** Over the last five minutes. */
  burn_rate: { usd_per_minute: number; tokens_per_minute: number };
  /** How many calls were refused, by reason. */
  refusals: Partial<Record<Reason, number>>;
  /** The caps that are 80% used or more. */
  warnings: string[];
  /** What keeps the budget from being checked, each with its way out. */
  problems: string[];
}

const BURN_WINDOW_MINUTES = 5;
const WARN_FROM = 0.8;

/** Where these roots stand against a budget, which may be empty. */
export async function budgetReports(recorder: Recorder, roots: Session[], budget: Budget): Promise<BudgetReport[]> {
  await recorder.load(roots.map(({ agent }) => agent));
  return roots.map((root) => {
    const { spawns, spend, burn_rate, refusals } = figuresOf(recorder, root);
    const standing = standingOf(recorder, root, spend, spawns);
    const { cost, tokens } = standing;
    const { max_total_cost = null, max_total_spawns = null, max_total_tokens = null, max_task_cost = null } = budget;
    return {
      session_id: root.id,
      cumulative_cost: cost,
      max_total_cost,
      remaining: max_total_cost && Math.max(0, roundDollars(max_total_cost - cost)),
      spawns,
      max_total_spawns,
      tokens,
      max_total_tokens,
      max_task_cost,
      exhausted: spentCap(budget, standing) !== null || spawns >= (max_total_spawns ?? Infinity),
      refusing: refusesDelegation(budget, standing, 1),
      unpriced_calls: standing.unpricedCalls,
      unknown_calls: standing.unknownCalls,
      burn_rate,
      refusals,
      warnings: [
        nearCap("max_total_cost", cost, max_total_cost),
        nearCap("max_total_tokens", tokens, max_total_tokens),
        nearCap("max_total_spawns", spawns, max_total_spawns),
      ].flat(),
      problems: [
        capsUsage(budget) && standing.isUnmetered ? unmetered(root) : [],
        capsDollars(budget) && standing.unpricedCalls > 0 ? unpriced(recorder, root) : [],
      ].flat(),
    };
  });
}

type Figures = Pick<BudgetReport, "spawns" | "burn_rate" | "refusals"> & { spend: SubagentSpend };

const NO_FIGURES: Figures = {
  spawns: 0,
  spend: { cost: 0, tokens: 0, calls: 0, metered: 0, priced: 0 },
  burn_rate: { usd_per_minute: 0, tokens_per_minute: 0 },
  refusals: {},
};

function figuresOf(recorder: Recorder, root: Session): Figures {
  const { store } = recorder;
  // Most of a long history, which one query then settles.
  if (hasNeverDelegated(store, root.ref)) return NO_FIGURES;
  return {
    spawns: headcountOf(store, root.ref).spawns,
    spend: subagentSpend(store, root.ref),
    burn_rate: burnRate(recorder, root),
    refusals: refusalCounts(store, root.ref),
  };
}

/** A session that is younger than the window is measured over its own age, though over a minute at least. */
function burnRate({ store, now }: Recorder, { ref, startedAt }: Session): BudgetReport["burn_rate"] {
  const minutes = Math.min(BURN_WINDOW_MINUTES, Math.max(1, (now - startedAt) / 60_000));
  const { cost, tokens } = spendBetween(store, ref, now - minutes * 60_000);
  return { usd_per_minute: roundDollars(cost / minutes), tokens_per_minute: Math.round(tokens / minutes) };
}

function nearCap(name: string, used: number, cap: number | null): string[] {
  const share = cap === null ? 0 : roundDollars(used / cap);
  return share < WARN_FROM ? [] : [`${Math.floor(roundDollars(share * 100))}% of budget.${name} is used`];
}

function unmetered({ agent }: Session): string {
  return `delegation is refused, because ${AGENTS[agent].title} reports no usage for its subagents; ` +
    "remove the dollar and token caps (`turnbook budget off`) and use `turnbook budget set --max-spawns N`";
}

function unpriced({ store, paths }: Recorder, { ref }: Session): string {
  const models = unpricedModels(store, ref).map((model) => model ?? "a model with no name").join(", ");
  return `delegation is refused, because there is no price for ${models}; ` +
    `run \`turnbook prices update\`, or give one under "prices" in ${paths.personalSettings}`;
}
