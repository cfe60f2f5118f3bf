/** Sums a table of calls as far as any grouping allows, so that a report handles far fewer things than calls. */
import { QUARTER_HOUR_MS, type Usage, type UsageSlice } from "../../machines/usage.ts";
import type { CallTable } from "./call-table.ts";
import { Column } from "./columns.ts";

/** A slice for each run of rows with the same names and quarter of an hour. */
export function slicesOf(table: CallTable): UsageSlice[] {
  const { numbers } = table;
  const slices: UsageSlice[] = [];
  for (let start = 0, end; start < numbers.length; start = end) {
    end = endOfRun(numbers, start);
    const { at, session, task, branch, model } = table.at(start / Column.width);
    slices.push({ at, session, task, branch, model, usage: usageOfRows(numbers, start, end) });
  }
  return slices;
}

function endOfRun(n: Float64Array, start: number): number {
  const quarter = Math.floor(n[start + Column.at]! / QUARTER_HOUR_MS);
  let i = start + Column.width;
  for (; i < n.length && Math.floor(n[i + Column.at]! / QUARTER_HOUR_MS) === quarter; i += Column.width) {
    for (let name = Column.session; name <= Column.model; name++) if (n[i + name] !== n[start + name]) return i;
  }
  return i;
}

function usageOfRows(n: Float64Array, start: number, end: number): Usage {
  let calls = 0, metered = 0, priced = 0, estimated = 0, counted = 0;
  let apiCalls = 0, input = 0, cacheRead = 0, cacheWrite = 0, output = 0, cost = 0;
  for (let i = start; i < end; i += Column.width) {
    calls++;
    estimated += n[i + Column.estimated]!;
    if (n[i + Column.apiCalls]! >= 0) {
      counted++;
      apiCalls += n[i + Column.apiCalls]!;
    }
    if (n[i + Column.cost]! >= 0) {
      priced++;
      cost += Math.round(n[i + Column.cost]! * 1e10);
    }
    if (n[i + Column.input]! < 0) continue;
    metered++;
    input += n[i + Column.input]!;
    cacheRead += n[i + Column.cacheRead]!;
    cacheWrite += n[i + Column.cacheWrite]! + n[i + Column.cacheWrite1h]!;
    output += n[i + Column.output]!;
  }
  return {
    input_tokens: input,
    cache_read_tokens: cacheRead,
    cache_creation_tokens: cacheWrite,
    output_tokens: output,
    api_call_count: counted === calls ? apiCalls : null,
    unknown_calls: calls - metered,
    cost_usd: priced > 0 ? cost / 1e10 : null,
    unpriced_calls: metered - priced,
    estimated: estimated > 0,
  };
}
