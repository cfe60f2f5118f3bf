import { Failure } from "../../adapters/failure.ts";
import type { Limits } from "../../adapters/inspector/view.ts";
import { sessionByRef } from "../../adapters/store/sessions.ts";
import { budgetInForce } from "../budget/in-force.ts";
import { budgetReports } from "../budget/report.ts";
import type { Recorder } from "../recorder.ts";

/** How a session's subagents stand against the budget that holds now. Null where none is set. */
export async function limitsOf(recorder: Recorder, root: number): Promise<Limits | null> {
  const budget = budgetInForce(recorder.repository, recorder.settings);
  if (budget === null) return null;
  if (budget instanceof Failure) return { cost: null, tokens: null, spawns: null, refusing: "settings_unreadable" };
  const report = (await budgetReports(recorder, [sessionByRef(recorder.store, root)], budget))[0]!;
  const cap = (used: number, most: number | null) => most === null ? null : { used, most };
  return {
    cost: cap(report.cumulative_cost, report.max_total_cost),
    tokens: cap(report.tokens, report.max_total_tokens),
    spawns: cap(report.spawns, report.max_total_spawns),
    refusing: report.refusing,
  };
}
