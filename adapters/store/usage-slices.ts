import type { Usage } from "../../machines/usage.ts";
import { USAGE_COLUMNS, usageOfRow, type UsageRow } from "./calls.ts";
import type { Store } from "./store.ts";

interface Labels {
  agent: string;
  session: string;
  task: string | null;
  model: string | null;
  branch: string | null;
  at: number;
}

/** Every time zone's days begin on a quarter of an hour. */
const QUARTER_HOUR_MS = 15 * 60_000;

/** The ledger summed as far as any grouping allows: by owner, model, branch and quarter of an hour. */
export function usageSlices(store: Store): (Labels & { usage: Usage })[] {
  // The plus makes SQLite read the table in its own order, which is faster than through an index.
  const sql = `SELECT owner.agent, root.id AS session, iif(owner.parent IS NULL, NULL, owner.id) AS task, sums.*
    FROM (SELECT session AS ref, model, branch, min(at) AS at, ${USAGE_COLUMNS} FROM calls
      GROUP BY +session, model, branch, at / ${QUARTER_HOUR_MS}) AS sums
    JOIN sessions AS owner ON owner.ref = sums.ref JOIN sessions AS root ON root.ref = owner.root`;
  return store.all<Labels & UsageRow>(sql).map((row) => ({ ...row, usage: usageOfRow(row) }));
}
