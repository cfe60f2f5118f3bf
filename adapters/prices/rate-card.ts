import { flatRate, mapRate, type Period, type RateCard, type Rates, TOKEN_KINDS } from "../../machines/cost.ts";
import { roundDollars } from "../../machines/usage.ts";
import type { UserPrice, UserPrices } from "../settings-schemas.ts";
import { listPrice } from "./list-price.ts";
import { readingsOf, releaseStems } from "./model-names.ts";
import { CLAUDE_CACHE_WRITE } from "./table-format.ts";

const SETTING_OF = {
  input: "input",
  cacheRead: "cache_read",
  cacheWrite: "cache_write",
  cacheWrite1h: "cache_write_1h",
  output: "output",
} as const;

/**
 * A model's prices, or null when none is known. A personal price overrides everything. A shared one comes with the
 * repository, so it may price an unknown model or raise a rate, but never lowers one. Loads the whole price table.
 */
export function rateCard(model: string, own: { personal: UserPrices; shared: UserPrices }): RateCard | null {
  const listed = listPrice(model);
  const personal = priceGivenFor(model, own.personal);
  if (personal) return userCard("personal settings", model, personal, listed);
  const shared = priceGivenFor(model, own.shared);
  if (!shared) return listed;
  return listed ? raisedTo(shared, listed) : userCard("shared settings", model, shared, null);
}

function priceGivenFor(model: string, prices: UserPrices): UserPrice | undefined {
  const byName = new Map(Object.entries(prices).map(([name, price]) => [name.trim().toLowerCase(), price]));
  const names = readingsOf(model).flatMap(({ name, isFast }) => isFast ? [] : [name]);
  return [...names, ...names.flatMap(releaseStems)].map((name) => byName.get(name)).find(Boolean);
}

/** A cache rate that the user left out keeps its listed ratio to the input price, as under a discount. */
function userCard(source: string, model: string, price: UserPrice, listed: RateCard | null): RateCard {
  const known = listed?.periods.at(-1)?.rates;
  const cacheRate = (kind: keyof Rates, usualRatio: number) => {
    const ratio = known?.input?.base && known[kind] ? known[kind].base / known.input.base : usualRatio;
    return flatRate(price[SETTING_OF[kind]] ?? roundDollars(price.input * ratio));
  };
  const rates: Rates = {
    input: flatRate(price.input),
    cacheRead: cacheRate("cacheRead", 1),
    cacheWrite: cacheRate("cacheWrite", /claude/i.test(model) ? CLAUDE_CACHE_WRITE.cacheWrite : 1),
    // Only Claude reports this tier, whatever name a gateway gives it.
    cacheWrite1h: cacheRate("cacheWrite1h", CLAUDE_CACHE_WRITE.cacheWrite1h),
    output: flatRate(price.output),
  };
  return { source, periods: [{ rates }] };
}

function raisedTo(floor: UserPrice, listed: RateCard): RateCard {
  const raise = (period: Period): Period => {
    const rates = { ...period.rates };
    for (const kind of TOKEN_KINDS) {
      const least = floor[SETTING_OF[kind]];
      if (least !== undefined) rates[kind] = mapRate(rates[kind] ?? flatRate(least), (price) => Math.max(price, least));
    }
    return { ...period, rates };
  };
  const [first, ...later] = listed.periods;
  const periods: RateCard["periods"] = [raise(first), ...later.map(raise)];
  const isUnchanged = JSON.stringify(periods) === JSON.stringify(listed.periods);
  return isUnchanged ? listed : { source: `${listed.source}, raised by shared settings`, periods };
}
