/** Gives each call its list-price cost. The price table is loaded only for a model that has no cached card. */
import { Failure } from "../adapters/failure.ts";
import { tableStamp } from "../adapters/prices/table.ts";
import type { Settings } from "../adapters/settings.ts";
import { cachedCards, callsToPrice, modelsToRate, saveCard, saveCost } from "../adapters/store/rates.ts";
import { costOf, type RateCard } from "../machines/cost.ts";
import { digest } from "../machines/digest.ts";
import type { Recorder } from "./recorder.ts";

/** Prices the calls that are new or whose model's price changed. With unreadable settings, costs stay as they were. */
export async function priceCalls(recorder: Recorder): Promise<void> {
  const { store, settings } = recorder;
  if (settings instanceof Failure) return;
  const stamp = stampOf(settings);
  const cards = await lookUpCards(modelsToRate(store, stamp), settings.prices);
  if (cards.size === 0 && callsToPrice(store).length === 0) return;
  store.transaction(() => {
    for (const [model, card] of cards) saveCard(store, model, stamp, card);
    priceWithCachedCards(recorder);
  });
}

/** Whether some call can be priced only by {@link priceCalls}, because its model's card is missing or out of date. */
export function lacksCards({ store, settings }: Recorder): boolean {
  return !(settings instanceof Failure) && modelsToRate(store, stampOf(settings)).length > 0;
}

function stampOf({ prices }: Settings): number {
  return digest(tableStamp() + JSON.stringify(prices));
}

/** Prices the waiting calls whose model has a cached card. Call it holding the write lock. */
export function priceWithCachedCards({ store }: Recorder): void {
  const cards = cachedCards(store);
  for (const call of callsToPrice(store)) {
    const card = call.model === null ? null : cards.get(call.model);
    if (card !== undefined) saveCost(store, call, card && costOf(card, call));
  }
}

/** The models' cards, from the price table and the user's own prices. Null for an unpriced model. */
export async function lookUpCards(models: string[], prices: Settings["prices"]): Promise<Map<string, RateCard | null>> {
  if (models.length === 0) return new Map();
  const { rateCard } = await import("../adapters/prices/rate-card.ts");
  return new Map(models.map((model) => [model, rateCard(model, prices)]));
}
