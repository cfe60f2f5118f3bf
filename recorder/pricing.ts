/** Gives each call its list-price cost. The price table is loaded only for a model that has no cached card. */
import { Failure } from "../adapters/failure.ts";
import { lookUpCards } from "../adapters/prices/look-up.ts";
import { tableStamp } from "../adapters/prices/table.ts";
import { readSettings, type Settings } from "../adapters/settings.ts";
import { cachedCost, callsToPrice, modelsToRate, saveCard, saveCost } from "../adapters/store/rates.ts";
import { digest } from "../machines/digest.ts";
import { mainWorktree } from "./main-worktree.ts";
import type { Recorder } from "./recorder.ts";

/** Prices the calls that are new or whose model's price changed. With unreadable settings, costs stay as they were. */
export async function priceCalls(recorder: Recorder): Promise<void> {
  const { store } = recorder;
  const prices = ownPrices(recorder);
  if (!prices) return;
  const stamp = stampOf(prices);
  const cards = await lookUpCards(modelsToRate(store, stamp), prices);
  if (cards.size === 0 && callsToPrice(store).length === 0) return;
  store.transaction(() => {
    for (const [model, card] of cards) saveCard(store, model, stamp, card);
    priceWithCachedCards(recorder);
  });
}

/** Whether some call can be priced only by {@link priceCalls}, because its model's card is missing or out of date. */
export function lacksCards(recorder: Recorder): boolean {
  const prices = ownPrices(recorder);
  return prices !== null && modelsToRate(recorder.store, stampOf(prices)).length > 0;
}

/** The prices in the settings, or null where those cannot be read. */
function ownPrices({ settings, paths, repository }: Recorder): Settings["prices"] | null {
  if (settings instanceof Failure) return null;
  const { personal, shared } = settings.prices;
  const main = mainWorktree(repository);
  try {
    return { personal, shared: { ...main && readSettings(paths, main.root).prices.shared, ...shared } };
  } catch (error) {
    if (error instanceof Failure) return null;
    throw error;
  }
}

function stampOf(prices: Settings["prices"]): number {
  return digest(tableStamp() + JSON.stringify(prices));
}

/** Prices the waiting calls whose model has a cached card. Call it holding the write lock. */
export function priceWithCachedCards({ store }: Recorder): void {
  for (const call of callsToPrice(store)) {
    const cost = cachedCost(store, call);
    if (cost !== undefined) saveCost(store, call, cost);
  }
}
