import { type Call, roundDollars, type Tokens } from "./usage.ts";

/** US dollars per million tokens. */
export interface Rate {
  base: number;
  /** Long-context prices, in rising order: one holds for the whole call once its prompt has over `above` tokens. */
  tiers: { above: number; price: number }[];
}

/** A rate for each kind of token; null where none is known. */
export type Rates = Record<keyof Tokens, Rate | null>;

/** Prices, and when they hold. With neither `since` nor `daily` they always do. */
export interface Period {
  /** Milliseconds since the epoch. */
  since?: number;
  /** Milliseconds since midnight UTC, the end excluded. The window may span midnight. */
  daily?: { start: number; end: number };
  rates: Rates;
  /** US dollars charged for each request, on top of its tokens. */
  perRequest?: number;
}

/** One model's prices, small enough to cache as JSON. */
export interface RateCard {
  /** Where the prices come from, for people to read. */
  source: string;
  /** The last one that holds at a call's time applies, or else the first. */
  periods: [Period, ...Period[]];
}

/** The kinds of token that have a rate. */
export const TOKEN_KINDS = ["input", "cacheRead", "cacheWrite", "cacheWrite1h", "output"] as const;

/** The length of a UTC day. */
export const DAY_MS = 86_400_000;

/** The prices that hold at a time. */
export function periodAt(card: RateCard, at: number): Period {
  return card.periods.findLast((period) => holds(period, at)) ?? card.periods[0];
}

/** A call's list-price cost in US dollars; null when it has no token figures or uses a kind of token with no rate. */
export function costOf(card: RateCard, { tokens, at, estimated, apiCalls }: Omit<Call, "key">): number | null {
  if (!tokens) return null;
  const { rates, perRequest = 0 } = periodAt(card, at);
  // A sum over several calls says nothing about the length of any one prompt.
  const prompt = estimated ? 0 : tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.cacheWrite1h;

  const cost = perRequest * (apiCalls ?? 1) +
    charge(tokens.input, rates.input, prompt) +
    charge(tokens.cacheRead, rates.cacheRead, prompt) +
    charge(tokens.cacheWrite, rates.cacheWrite, prompt) +
    charge(tokens.cacheWrite1h, rates.cacheWrite1h, prompt) +
    charge(tokens.output, rates.output, prompt);
  return Number.isNaN(cost) ? null : roundDollars(cost);
}

/** NaN for tokens that have no rate. */
function charge(count: number, rate: Rate | null, prompt: number): number {
  return count === 0 ? 0 : rate ? count * priceAt(rate, prompt) / 1e6 : NaN;
}

/** The price per million tokens in a call whose prompt is this long. */
export function priceAt({ base, tiers }: Rate, prompt: number): number {
  return tiers.findLast(({ above }) => prompt > above)?.price ?? base;
}

/** A rate that does not depend on the prompt's length. */
export function flatRate(price: number): Rate {
  return { base: price, tiers: [] };
}

/** The rate with `change` applied to its base price and to each tier's. */
export function mapRate({ base, tiers }: Rate, change: (price: number) => number): Rate {
  return { base: change(base), tiers: tiers.map(({ above, price }) => ({ above, price: change(price) })) };
}

function holds({ since, daily }: Period, at: number): boolean {
  if (since !== undefined && at < since) return false;
  if (!daily) return true;
  const time = at % DAY_MS;
  return daily.end < daily.start ? time >= daily.start || time < daily.end : time >= daily.start && time < daily.end;
}
