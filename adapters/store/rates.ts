/** Each model's rate card, cached so that pricing a call needs no price table. */
import { costOf, type RateCard } from "../../machines/cost.ts";
import type { Call } from "../../machines/usage.ts";
import { selectCalls, type StoredCall } from "./calls.ts";
import type { Store } from "./store.ts";

/** The models in use whose card is missing, or was made from other prices than those that `stamp` stands for. */
export function modelsToRate(store: Store, stamp: number): string[] {
  const sql = `SELECT model FROM rates WHERE stamp != ? UNION
    SELECT model FROM calls INDEXED BY calls_to_price WHERE priced = 0 AND model NOT NULL AND model NOT IN (SELECT model FROM rates)`;
  return store.column(sql, stamp);
}

/** Saves a card, null for an unpriced model. If it differs from the last, the model's past calls are priced again. */
export function saveCard(store: Store, model: string, stamp: number, card: RateCard | null): void {
  const json = JSON.stringify(card);
  const earlier = cardText(store, model);
  store.run("INSERT OR REPLACE INTO rates VALUES (?, ?, ?)", model, stamp, json);
  if (earlier !== undefined && earlier !== json) store.run("UPDATE calls SET priced = 0 WHERE model = ?", model);
}

/** Every model that a recorded call names. */
export function modelsInUse(store: Store): string[] {
  return store.column("SELECT DISTINCT model FROM calls WHERE model NOT NULL ORDER BY model");
}

/** A call's cost by its model's cached card: null where it has no price, and undefined where no card is cached. */
export function cachedCost(store: Store, call: Call): number | null | undefined {
  if (call.model === null) return null;
  const json = cardText(store, call.model);
  if (json === undefined) return undefined;
  const card = JSON.parse(json) as RateCard | null;
  return card && costOf(card, call);
}

function cardText(store: Store, model: string): string | undefined {
  return store.get<{ card: string }>("SELECT card FROM rates WHERE model = ?", model)?.card;
}

export function callsToPrice(store: Store): StoredCall[] {
  return selectCalls(store, "priced = 0");
}

export function saveCost(store: Store, { key, agent }: StoredCall, cost: number | null): void {
  store.run("UPDATE calls SET cost = ?, priced = 1 WHERE key = ? AND agent = ?", cost, key, agent);
}
