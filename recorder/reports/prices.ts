/** The rates of the models in use, as `prices --json` lists them. */
import { now } from "../../adapters/clock.ts";
import { lookUpCards } from "../../adapters/prices/look-up.ts";
import { readSettings } from "../../adapters/settings.ts";
import { modelsInUse } from "../../adapters/store/rates.ts";
import { periodAt, priceAt, type Rates, TOKEN_KINDS } from "../../machines/cost.ts";
import type { Records } from "../records.ts";

/** US dollars per million tokens; null for a kind of token with no known rate. */
export type Prices = Record<"input" | "cache_read" | "cache_write" | "cache_write_1h" | "output", number | null>;

export interface ModelPrices {
  model: string;
  /** Where the rates come from. Both are null for an unpriced model. */
  source: string | null;
  rates: Prices | null;
  /** The rates for a whole call whose prompt has more than `above` tokens. */
  long_context: { above: number; rates: Prices }[];
  /** US dollars for each request, on top of its tokens. */
  per_request: number;
}

/** Today's prices of the named models, or with none named of those that this repository's sessions used. */
export async function modelPrices(records: Records | null, named: string[]): Promise<ModelPrices[]> {
  const models = named.length > 0 ? named : records?.recorder ? modelsInUse(records.recorder.store) : [];
  const own = records ? readSettings(records.paths, records.repository.root).prices : { personal: {}, shared: {} };
  const cards = await lookUpCards(models, own);
  return Array.from(cards, ([model, card]) => {
    if (!card) return { model, source: null, rates: null, long_context: [], per_request: 0 };
    const { rates, perRequest = 0 } = periodAt(card, now());
    const steps = new Set(TOKEN_KINDS.flatMap((kind) => rates[kind]?.tiers.map(({ above }) => above) ?? []));
    return {
      model,
      source: card.source,
      rates: pricesFor(rates, 0),
      long_context: [...steps].sort((a, b) => a - b).map((above) => ({ above, rates: pricesFor(rates, above + 1) })),
      per_request: perRequest,
    };
  });
}

function pricesFor(rates: Rates, prompt: number): Prices {
  const price = (kind: keyof Rates) => rates[kind] && priceAt(rates[kind], prompt);
  return {
    input: price("input"),
    cache_read: price("cacheRead"),
    cache_write: price("cacheWrite"),
    cache_write_1h: price("cacheWrite1h"),
    output: price("output"),
  };
}
