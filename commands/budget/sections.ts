import type { Budget } from "../../machines/budget/caps.ts";
import type { BudgetReport } from "../../recorder/budget/report.ts";
import { count, dollars, plural, shortId } from "../output/figures.ts";
import { table } from "../output/table.ts";
import { oneLine, paint } from "../output/terminal.ts";

const HEADER = ["SESSION", "SUBAGENTS", "TOKENS", "LIST COST", "REMAINING", "BURN RATE", "REFUSED", "DELEGATION"];

/** The budget, each session's standing against it, and what needs attention. */
export function budgetSections(budget: Budget | null, sessions: BudgetReport[]): string[][] {
  const notes = (label: string, pick: (session: BudgetReport) => string[]) =>
    sessions.flatMap((session) => pick(session).map((note) => `${label} ${nameOf(session)}: ${oneLine(note)}`));
  return [
    [budget ? summary(budget) : "No budget is set; `turnbook budget set` sets one."],
    sessions.length > 0
      ? table([HEADER.map((title) => paint("bold", title)), ...sessions.map(row)], [1, 2, 3, 4, 5, 6])
      : [],
    [
      ...notes(paint("yellow", "warning:"), ({ warnings }) => warnings),
      ...notes(paint("red", "problem:"), ({ problems }) => problems),
    ],
  ];
}

function summary(budget: Budget): string {
  const caps = [
    budget.max_total_cost && `${dollars(budget.max_total_cost)} at list prices`,
    budget.max_total_tokens && plural(budget.max_total_tokens, "token"),
    budget.max_total_spawns && plural(budget.max_total_spawns, "spawn"),
    budget.max_task_cost && `${dollars(budget.max_task_cost)} for any one`,
  ].filter(Boolean);
  return `Budget for each session's subagents: ${caps.join(", ")}.` +
    (budget.let_running_finish ? " Running ones may finish." : "");
}

function row(session: BudgetReport): string[] {
  const { burn_rate: { usd_per_minute, tokens_per_minute }, refusing, remaining } = session;
  const against = (used: string, cap: number | null, format: (value: number) => string) =>
    cap === null ? used : `${used} of ${format(cap)}`;
  const isPartial = session.unpriced_calls + session.unknown_calls > 0;
  const cost = isPartial && session.cumulative_cost === 0
    ? session.unpriced_calls ? "unpriced" : "unknown"
    : dollars(session.cumulative_cost) + (isPartial ? "+" : "");
  return [
    paint("yellow", nameOf(session)),
    against(count(session.spawns), session.max_total_spawns, count),
    against(count(session.tokens) + (session.unknown_calls ? "+" : ""), session.max_total_tokens, count),
    against(cost, session.max_total_cost, dollars),
    remaining === null ? "-" : dollars(remaining),
    usd_per_minute
      ? `${dollars(usd_per_minute)}/min`
      : tokens_per_minute
      ? `${count(tokens_per_minute)} tokens/min`
      : "-",
    count(Object.values(session.refusals).reduce((sum, times) => sum + times, 0)),
    refusing ? paint("red", `refused (${refusing})`) : "allowed",
  ];
}

function nameOf({ session_id }: BudgetReport): string {
  return oneLine(shortId(session_id));
}
