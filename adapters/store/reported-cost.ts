/** The ledger's side of a comparison with an agent's own running total. */
import type { AgentName } from "../agents/list.ts";
import type { Store } from "./store.ts";
import { SUMMED_COST } from "./sums.ts";

/** When a session was last left, which is when its agent writes the total. Null if it never was. */
export function lastLeftAt(store: Store, session: number): number | null {
  const sql = `SELECT at FROM journal WHERE session = ? AND kind = 'step' AND data ->> '$.event.type' = 'end'
    ORDER BY id DESC LIMIT 1`;
  return store.column<number>(sql, session)[0] ?? null;
}

/** The subagents that have more than one transcript, with those files. */
export function splitTasks(store: Store): { ref: number; root: number; agent: AgentName; paths: string[] }[] {
  const sql = `SELECT ref, root, agent, paths FROM (SELECT session, json_group_array(path) AS paths FROM transcripts
    GROUP BY session HAVING count(*) > 1) JOIN sessions ON ref = session WHERE parent NOT NULL`;
  return store.all<{ ref: number; root: number; agent: AgentName; paths: string }>(sql)
    .map((row) => ({ ...row, paths: JSON.parse(row.paths) as string[] }));
}

/** What one session's own calls between two times cost. Null if any of them has no cost. */
export function costBetween(store: Store, session: number, from: number, until: number): number | null {
  // Most calls are inside, so those outside are subtracted from the whole.
  const outside = "SELECT (cost NOT NULL) - (input NOT NULL), -cost FROM calls WHERE session = ?1";
  const sql = `SELECT iif(total(unpriced) = 0, total(cost), NULL) FROM (
    SELECT total(metered - priced) AS unpriced, ${SUMMED_COST} AS cost FROM sums WHERE session = ?1
    UNION ALL ${outside} AND at < ?2 UNION ALL ${outside} AND at >= max(?2, ?3))`;
  return store.column<number | null>(sql, session, from, until)[0] ?? null;
}
