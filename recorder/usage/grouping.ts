/** What `usage` can group by, and the days that it covers. Days are those of the process's time zone. */
import { Failure } from "../../adapters/failure.ts";
import { DAY_MS } from "../../machines/cost.ts";
import type { UsageSlice } from "../../machines/usage.ts";

export const GROUPINGS = ["day", "month", "session", "model", "agent", "branch", "task"] as const;

export type Grouping = typeof GROUPINGS[number];

export interface UsageQuery {
  by: Grouping;
  /** Milliseconds since the epoch; `until` is excluded. */
  since: number;
  until: number;
}

/** The function that gives a slice of this agent its row. A session's own calls count as a task named after it. */
export function rowKey(by: Grouping): (slice: UsageSlice, agent: string) => string {
  if (by === "day" || by === "month") {
    // Working out a local date is slow. Slices come in runs from the same day, and many runs share one.
    const byUtcDay = new Map<number, Day[]>();
    let day: Day = { start: 0, end: 0, key: "" };
    const dayOf = (at: number): Day => {
      const known = byUtcDay.get(Math.floor(at / DAY_MS)) ?? [];
      let found = known.find(({ start, end }) => at >= start && at < end);
      if (!found) byUtcDay.set(Math.floor(at / DAY_MS), [found = dayAround(at, by), ...known.slice(0, 1)]);
      return found;
    };
    return ({ at }) => {
      if (at < day.start || at >= day.end) day = dayOf(at);
      return day.key;
    };
  }
  if (by === "agent") return (_, agent) => agent;
  if (by === "task") return ({ task, session }) => task ?? session;
  return (slice) => slice[by] || "(unknown)";
}

interface Day {
  start: number;
  end: number;
  key: string;
}

function dayAround(at: number, by: "day" | "month"): Day {
  const date = new Date(at);
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const key = new Date(Date.UTC(year, month, day)).toISOString().slice(0, by === "day" ? 10 : 7);
  return { start: new Date(year, month, day).getTime(), end: new Date(year, month, day + 1).getTime(), key };
}

/** The start of a day that is given as `2027-01-31` or `20270131`, moved on by `days`. */
export function startOfDay(option: string, text: string, days = 0): number {
  const [, year = NaN, month = NaN, day = NaN] = text.match(/^(\d{4})-?(\d\d)-?(\d\d)$/)?.map(Number) ?? [];
  const date = new Date(year, month - 1, day);
  if (date.getMonth() !== month - 1) throw new Failure(`${option} must be a date such as 2027-01-31, got "${text}"`, 2);
  return new Date(year, month - 1, day + days).getTime();
}

/** Makes this the process's time zone. */
export function useTimeZone(timeZone: string): void {
  let known: string;
  try {
    known = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    known = "";
  }
  if (!/^[A-Z]/.test(known)) {
    throw new Failure(`--timezone must be a zone such as Europe/Paris or UTC, got "${timeZone}"`, 2);
  }
  process.env.TZ = known;
}
