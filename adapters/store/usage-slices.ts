import { QUARTER_HOUR_MS, type UsageSlice } from "../../machines/usage.ts";
import { usageOfRow, type UsageRow } from "./calls.ts";
import type { Store } from "./store.ts";

type Slice = UsageSlice & { agent: string };

/** The columns of a usage, summed over `calls`. */
const USAGE_COLUMNS = `total(input) AS input_tokens, total(cacheRead) AS cache_read_tokens,
  total(cacheWrite + cacheWrite1h) AS cache_creation_tokens, total(output) AS output_tokens,
  iif(count(apiCalls) = count(*), total(apiCalls), NULL) AS api_call_count, count(*) - count(input) AS unknown_calls,
  sum(cost) AS cost_usd, count(input) - count(cost) AS unpriced_calls, total(estimated) AS estimated`;

/** The ledger summed as far as any grouping allows. */
export function usageSlices(store: Store): Slice[] {
  // The plus makes SQLite read the table in its own order, which is faster than through an index.
  const sql = `SELECT owner.agent, root.id AS session, iif(owner.parent IS NULL, NULL, owner.id) AS task, slice.*
    FROM (SELECT session AS ref, model, branch, min(at) AS at, ${USAGE_COLUMNS} FROM calls
      GROUP BY +session, model, branch, at / ${QUARTER_HOUR_MS}) AS slice
    JOIN sessions AS owner ON owner.ref = slice.ref JOIN sessions AS root ON root.ref = owner.root`;
  return store.all<Omit<Slice, "usage"> & UsageRow>(sql).map((row) => ({ ...row, usage: usageOfRow(row) }));
}
