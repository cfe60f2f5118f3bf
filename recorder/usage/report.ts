import { addUsage, NO_USAGE, sumUsage, type Usage, type UsageSlice } from "../../machines/usage.ts";
import { rowKey, type UsageQuery } from "./grouping.ts";

export interface UsageReport {
  rows: ({ key: string } & Usage)[];
  total: Usage;
}

/** Sums usage into the rows of a report. */
export class Tally {
  readonly #rows = new Map<string, Usage>();
  readonly #keyOf: ReturnType<typeof rowKey>;

  constructor(readonly query: UsageQuery) {
    this.#keyOf = rowKey(query.by);
  }

  add(agent: string, slice: UsageSlice): void {
    if (slice.at < this.query.since || slice.at >= this.query.until) return;
    const key = this.#keyOf(slice, agent);
    let row = this.#rows.get(key);
    if (!row) this.#rows.set(key, row = { ...NO_USAGE });
    addUsage(row, slice.usage);
  }

  /** Days and months come in order, anything else with the costliest first. */
  report(): UsageReport {
    const byTime = this.query.by === "day" || this.query.by === "month";
    const rows = Array.from(this.#rows, ([key, usage]) => ({ key, ...usage }))
      .sort((a, b) => (byTime ? 0 : (b.cost_usd ?? -1) - (a.cost_usd ?? -1)) || (a.key < b.key ? -1 : 1));
    return { rows, total: sumUsage(rows) };
  }
}
