/** The ledger's rows that come from running totals and sampled feeds. */
import type { Call } from "../../machines/usage.ts";
import type { AgentName } from "../agents/list.ts";
import { selectCalls, type StoredCall } from "./calls.ts";
import type { Store } from "./store.ts";

/** The latest row of a counter, whose keys start with its name and sort by age. */
export function lastCallUnder(store: Store, agent: AgentName, counter: string): Pick<Call, "key" | "at"> | undefined {
  const sql = "SELECT key, at FROM calls WHERE key > ? AND key < ? AND agent = ? ORDER BY key DESC LIMIT 1";
  return store.get(sql, `${counter}:`, `${counter};`, agent);
}

/** The session's calls from this turn on, oldest first. */
export function callsSince(store: Store, session: number, turn: number): StoredCall[] {
  const keys = "SELECT key, agent FROM calls INDEXED BY calls_by_session WHERE session = ? AND turn >= ?";
  return selectCalls(store, `(key, agent) IN (${keys}) ORDER BY at, turn, key`, session, turn);
}

/** Writes how many API calls a row stands for, and whether it is an estimate. */
export function setCallCount(store: Store, { key, agent, estimated, apiCalls }: StoredCall): void {
  const sql = "UPDATE calls SET estimated = ?, apiCalls = ?, priced = 0 WHERE key = ? AND agent = ?";
  store.run(sql, Number(estimated), apiCalls, key, agent);
}

export function deleteCall(store: Store, { key, agent }: StoredCall): void {
  store.run("DELETE FROM calls WHERE key = ? AND agent = ?", key, agent);
}
