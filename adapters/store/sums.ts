/** Reads the ledger's sums by session and turn, which cost the same however many calls they stand for. */
import type { Usage } from "../../machines/usage.ts";
import { usageOfRow, type UsageRow } from "./calls.ts";
import { FAMILY } from "./sessions.ts";
import type { Store } from "./store.ts";

/** In SQL: the cost of rows of `sums`, in US dollars. */
export const SUMMED_COST = "total(sums.cost) / 1e10";

const USAGE = `total(input) AS input_tokens, total(cacheRead) AS cache_read_tokens,
  total(cacheWrite) AS cache_creation_tokens, total(output) AS output_tokens,
  iif(sum(counted) = sum(calls), total(apiCalls), NULL) AS api_call_count, sum(calls - metered) AS unknown_calls,
  iif(sum(priced), ${SUMMED_COST}, NULL) AS cost_usd, sum(metered - priced) AS unpriced_calls,
  total(estimated) AS estimated`;

function usageBy(store: Store, key: string, source: string, ...values: (string | number)[]): Map<number, Usage> {
  const sql = `SELECT ${key} AS key, ${USAGE} FROM ${source} GROUP BY ${key} HAVING sum(calls) > 0`;
  return new Map(store.all<UsageRow & { key: number }>(sql, ...values).map((row) => [row.key, usageOfRow(row)]));
}

/** Each session's own usage, for one family or for all. Sessions without calls are left out. */
export function usageBySession(store: Store, root?: number): Map<number, Usage> {
  return root === undefined
    ? usageBy(store, "session", "sums")
    : usageBy(store, "session", `sums WHERE session IN ${FAMILY}`, root);
}

/** The usage of these families, by root. Those without calls are left out. */
export function usageByRoot(store: Store, roots: number[]): Map<number, Usage> {
  const source = "sessions JOIN sums ON session = ref WHERE root IN (SELECT value FROM json_each(?))";
  return usageBy(store, "root", source, JSON.stringify(roots));
}

/** Whether the session made a call in this turn. */
export function hasCallIn(store: Store, session: number, turn: number): boolean {
  return !!store.get("SELECT 1 FROM sums WHERE session = ? AND turn = ? AND calls", session, turn);
}

/** Whether any call of the family has token figures. */
export function hasKnownUsage(store: Store, root: number): boolean {
  return !!store.get(`SELECT 1 FROM sums WHERE session IN ${FAMILY} AND metered LIMIT 1`, root);
}
