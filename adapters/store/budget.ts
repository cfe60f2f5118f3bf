/** What the budget counts, and the answers that it gave. */
import type { Reason } from "../../machines/budget/refusals.ts";
import type { Spend } from "../../machines/budget/rules.ts";
import type { Admission, Child } from "../../machines/budget/spawns.ts";
import { roundDollars } from "../../machines/usage.ts";
import { FAMILY } from "./sessions.ts";
import type { Store } from "./store.ts";
import { SUMMED_COST } from "./sums.ts";

const SUBAGENT_CALLS = "sessions JOIN calls ON session = ref WHERE root = ?1 AND parent NOT NULL";

/** Lets this connection wait longer for the write lock. */
export function setPatience(store: Store, patienceMs: number): void {
  store.get(`PRAGMA busy_timeout = ${patienceMs}`);
}

export interface SubagentSpend extends Spend {
  calls: number;
  /** The calls that have token figures, and those of them that have a price. */
  metered: number;
  priced: number;
}

/** What a root's subagents have consumed, with what was added from outside. */
export function subagentSpend(store: Store, root: number): SubagentSpend {
  const sql = `SELECT total(input + cacheRead + cacheWrite + output) AS tokens, ${SUMMED_COST} AS cost,
    total(calls) AS calls, total(metered) AS metered, total(priced) AS priced
    FROM sessions JOIN sums ON session = ref WHERE root = ?1 AND ref != ?1`;
  return withCharges(store, sql, "", [root]);
}

/** The part of {@link subagentSpend} between two times. */
export function spendBetween(store: Store, root: number, from: number, until = Number.MAX_SAFE_INTEGER): Spend {
  const between = "AND at BETWEEN ?2 AND ?3";
  const sql = `SELECT total(input + cacheRead + cacheWrite + cacheWrite1h + output) AS tokens, total(cost) AS cost
    FROM ${SUBAGENT_CALLS} ${between}`;
  return withCharges(store, sql, between, [root, from, until]);
}

function withCharges<Sums extends Spend>(store: Store, sums: string, when: string, values: number[]): Sums {
  const charged = `SELECT total(usd) FROM charges CROSS JOIN sessions ON ref = session WHERE root = ?1 ${when}`;
  const spend = store.get<Sums & { added: number }>(`SELECT *, (${charged}) AS added FROM (${sums})`, ...values)!;
  return { ...spend, cost: roundDollars(spend.cost + spend.added) };
}

/** The models of a root's subagents' unpriced calls. Null stands for calls that name none. */
export function unpricedModels(store: Store, root: number): (string | null)[] {
  return store.column(`SELECT DISTINCT calls.model FROM ${SUBAGENT_CALLS} AND input NOT NULL AND cost IS NULL`, root);
}

/** One session's own cost and number of calls. */
export function ownSpend(store: Store, session: number): { cost: number; calls: number } {
  const sql = `SELECT ${SUMMED_COST} AS cost, total(calls) AS calls FROM sums WHERE session = ?`;
  return store.get(sql, session)!;
}

/** Records a cost from outside against a session's budget. */
export function addCharge(store: Store, session: number, usd: number, at: number): void {
  store.run("INSERT INTO charges VALUES (?, ?, ?)", session, usd, at);
}

/** Whether this very cost from outside is recorded. */
export function hasCharge(store: Store, session: number, usd: number, at: number): boolean {
  return !!store.get("SELECT 1 FROM charges WHERE session = ? AND usd = ? AND at = ?", session, usd, at);
}

/** A root's descendants, in the order in which they were seen. */
export function childrenOf(store: Store, root: number): Child[] {
  const sql = "SELECT ref, parent, spawnKey, startedAt FROM sessions WHERE root = ? AND parent NOT NULL ORDER BY ref";
  return store.all(sql, root);
}

/** A number that a family's subagents, with those that were admitted and have not shown up, cannot be above. */
export function spawnCeiling(store: Store, root: number): number {
  const sql = `SELECT (SELECT count(*) - 1 FROM sessions WHERE root = ?1) + total(count)
    FROM sessions JOIN admissions ON session = ref WHERE root = ?1`;
  return store.column<number>(sql, root)[0]!;
}

/** How many of a family's admitted tool calls a subagent names as its own. {@link spawnCeiling} counts each twice. */
export function namedSpawns(store: Store, root: number): number {
  const sql = `SELECT count(DISTINCT key) FROM admissions WHERE session IN ${FAMILY} AND count > 0
    AND key IN (SELECT spawnKey FROM sessions WHERE root = ?1 AND parent NOT NULL)`;
  return store.column<number>(sql, root)[0]!;
}

/** Whether a session's admissions for this tool call have room for every subagent of the family that names it. */
export function coversItsSubagents(store: Store, root: number, session: number, key: string): boolean {
  const sql = `SELECT total(count) >= (SELECT count(*) FROM sessions WHERE root = ?1 AND spawnKey = ?2)
    FROM admissions WHERE session = ?3 AND key = ?2`;
  return store.column<number>(sql, root, key, session)[0] === 1;
}

/** A family's admitted spawns, oldest first. */
export function admissionsOf(store: Store, root: number): Admission[] {
  const sql = `SELECT session, key, count, at, after, CASE WHEN failed THEN 'failed'
      WHEN state IN ('idle', 'ended') OR context ->> 'finishedAt' > at THEN 'lapsed' ELSE 'open' END AS state
    FROM sessions JOIN admissions ON session = ref WHERE root = ? AND count > 0 ORDER BY at`;
  return store.all(sql, root);
}

/** Notes that a delegation was let through. `delivery` tells a repeat of its hook; null where nothing can. */
export function addAdmission(
  store: Store,
  { session, key, count, at }: Omit<Admission, "after" | "state">,
  delivery: string | null,
): void {
  const sql = `INSERT INTO admissions (session, delivery, key, count, at, after)
    VALUES (?, ?, ?, ?, ?, (SELECT max(ref) FROM sessions))`;
  store.run(sql, session, delivery, key, count, at);
}

export function wasAdmitted(store: Store, session: number, delivery: string | null): boolean {
  return !!store.get("SELECT 1 FROM admissions WHERE session = ? AND delivery = ?", session, delivery);
}

/** Gives back the places of a tool call that failed or was denied. */
export function failAdmission(store: Store, session: number, key: string): void {
  store.run("UPDATE admissions SET failed = 1 WHERE session = ? AND key = ?", session, key);
}

export interface StoredRefusal {
  session: number;
  delivery: string | null;
  /** Stands for the budget and the prices that it was judged by. */
  terms: number;
  reason: Reason;
  halt: number;
  /** How many model calls a subagent had made when it was refused its tools. Null where only delegation was refused. */
  stoppedAtCall: number | null;
  at: number;
  turn: number;
  checkpoint: string | null;
}

export function addRefusal(store: Store, refusal: StoredRefusal): void {
  const names = Object.keys(refusal);
  store.run(`INSERT INTO refusals (${names}) VALUES (${names.map(() => "?")})`, ...Object.values(refusal));
}

/** A session's refusals under these terms, oldest first. */
export function refusalsUnder(store: Store, session: number, terms: number): StoredRefusal[] {
  return store.all("SELECT * FROM refusals WHERE session = ? AND terms = ? ORDER BY rowid", session, terms);
}

/** A session's refusals that a checkpoint has claimed. */
export function refusalsIn(store: Store, session: number, checkpoint: string): StoredRefusal[] {
  return store.all("SELECT * FROM refusals WHERE session = ? AND checkpoint = ? ORDER BY rowid", session, checkpoint);
}

/** Whether a root has nothing that a budget counts: no subagent, admission, refusal or outside cost. */
export function hasNeverDelegated(store: Store, root: number): boolean {
  const traces = ["admissions", "refusals", "charges"].map((table) =>
    `EXISTS (SELECT 1 FROM ${table} WHERE session = ?1)`
  );
  const sql = `SELECT 1 WHERE EXISTS (SELECT 1 FROM sessions WHERE root = ?1 AND ref != ?1) OR ${traces.join(" OR ")}`;
  return store.get(sql, root) === undefined;
}

/** How many calls of a family were refused, by reason. */
export function refusalCounts(store: Store, root: number): Partial<Record<Reason, number>> {
  const sql =
    "SELECT reason, count(*) AS n FROM sessions JOIN refusals ON session = ref WHERE root = ? GROUP BY reason";
  return Object.fromEntries(store.all<{ reason: Reason; n: number }>(sql, root).map(({ reason, n }) => [reason, n]));
}
