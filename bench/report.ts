import { table } from "../commands/output/table.ts";
import type { Series } from "./measure.ts";

export interface Row {
  name: string;
  series: Series;
  /** The figure that is judged, as a ratio, and what it is a ratio to. */
  ratio: number;
  of: string;
  /** The most that the ratio may be, where there is a goal. */
  goal?: number;
  /** The most memory, where there is a goal. */
  goalMb?: number;
}

/** A row that is judged against the floor. */
export function againstFloor(name: string, series: Series, goal?: number, goalMb?: number): Row {
  return { name, series, ratio: series.median / series.floor, of: "floor", goal, goalMb };
}

export function verdict(isMet: boolean): string {
  return isMet ? "met" : "MISSED";
}

export function printSection(title: string, rows: Row[]): void {
  const lines = rows.map(({ name, series, ratio, of, goal, goalMb = Infinity }) => [
    name,
    series.median.toFixed(1),
    series.p95.toFixed(1),
    series.peakMb ? series.peakMb.toFixed(0) : "-",
    ratio.toFixed(2),
    `× ${of}`,
    goal === undefined ? "" : `${goal}`,
    goal === undefined ? "" : verdict(ratio <= goal && !(series.peakMb > goalMb)),
  ]);
  const header = [title, "median ms", "p95 ms", "peak MB", "ratio", "", "goal", ""];
  console.log(`\n${table([header, ...lines], [1, 2, 3, 4, 6]).join("\n")}`);
}
