/** The part of genai-prices' data format that Turnbook reads. */
import type { MatchLogic } from "@pydantic/genai-prices";
import * as z from "zod/mini";
import { DAY_MS, flatRate, mapRate, type Period, type Rate } from "../../machines/cost.ts";

const amount = z.number().check(z.gte(0));
const listedRate = z.union([
  amount,
  z.object({ base: amount, tiers: z.array(z.object({ start: amount, price: amount })) }),
]);
const listedPrices = z.partial(z.object({
  input_mtok: listedRate,
  cache_read_mtok: listedRate,
  cache_write_mtok: listedRate,
  cache_write_1h_mtok: listedRate,
  output_mtok: listedRate,
  requests_kcount: amount,
}));

const timeOfDay = z.string().check(z.refine((time) => !Number.isNaN(sinceMidnight(time))));
const constraint = z.union([
  z.object({ start_date: z.iso.date() }),
  z.object({ start_time: timeOfDay, end_time: timeOfDay }),
]);

const match: z.ZodMiniType<MatchLogic> = z.union([
  z.object({ equals: z.string() }),
  z.object({ or: z.array(z.lazy(() => match)) }),
  z.object({ starts_with: z.string() }),
  z.object({ contains: z.string() }),
  z.object({ ends_with: z.string() }),
  z.object({ regex: z.string().check(z.refine(isPattern)) }),
  z.object({ and: z.array(z.lazy(() => match)) }),
]);

const period = { constraint: z.optional(constraint), prices: listedPrices };

const model = z.object({
  id: z.string(),
  match,
  prices: z.union([listedPrices, z.array(z.object(period))]),
  price_variants: z.optional(z.array(z.object({ when: z.record(z.string(), z.unknown()), ...period }))),
});

/** A whole table: providers, each with its models. */
export const tableSchema = z.array(
  z.object({ id: z.string(), model_match: z.optional(match), models: z.array(model) }),
);

/** One provider of a table. */
export type ListedProvider = z.infer<typeof tableSchema>[number];
/** One model of a provider. */
export type ListedModel = z.infer<typeof model>;
/** One set of prices, in US dollars per million tokens. */
type ListedPrices = z.infer<typeof listedPrices>;

/** Anthropic's cache writes cost these multiples of the input price. */
export const CLAUDE_CACHE_WRITE = { cacheWrite: 1.25, cacheWrite1h: 2 };

/** A listed model's prices as the periods of a rate card. */
export function periodsOf({ id, prices }: Pick<ListedModel, "id" | "prices">): Period[] {
  return (Array.isArray(prices) ? prices : [{ prices }]).map((entry) => ({
    ...(entry.constraint && timesOf(entry.constraint)),
    ...chargesOf(entry.prices, id.includes("claude")),
  }));
}

/** The model with the prices of Anthropic's fast mode, or with none where the table lists none. */
export function inFastMode({ id, price_variants = [] }: ListedModel): Pick<ListedModel, "id" | "prices"> {
  const fast = price_variants.filter(({ when }) => when.speed === "fast" && Object.keys(when).length === 1);
  // Variants come with the one that wins first, and periods with it last.
  return { id, prices: fast.toReversed() };
}

/** The table lists some models with no token price at all, which does not say that they are free. */
export function isPriced(model: Pick<ListedModel, "id" | "prices">): boolean {
  return periodsOf(model).some(({ rates }) => rates.input || rates.output);
}

function timesOf(when: z.infer<typeof constraint>): Pick<Period, "since" | "daily"> {
  if ("start_date" in when) return { since: Date.parse(when.start_date) };
  return { daily: { start: sinceMidnight(when.start_time), end: sinceMidnight(when.end_time) } };
}

/** Cached tokens with no price of their own are charged as input, as the library does. */
function chargesOf(prices: ListedPrices, isClaude: boolean): Pick<Period, "rates" | "perRequest"> {
  const input = rateOf(prices.input_mtok);
  const cacheWrite = rateOf(prices.cache_write_mtok) ?? input;
  // Resellers' entries for Claude often leave the 1-hour tier out.
  const usual1h = isClaude && input ? mapRate(input, (price) => price * CLAUDE_CACHE_WRITE.cacheWrite1h) : cacheWrite;
  return {
    rates: {
      input,
      cacheRead: rateOf(prices.cache_read_mtok) ?? input,
      cacheWrite,
      cacheWrite1h: rateOf(prices.cache_write_1h_mtok) ?? usual1h,
      output: rateOf(prices.output_mtok),
    },
    ...(prices.requests_kcount ? { perRequest: prices.requests_kcount / 1000 } : {}),
  };
}

function rateOf(listed: z.infer<typeof listedRate> | undefined): Rate | null {
  if (listed === undefined) return null;
  if (typeof listed === "number") return flatRate(listed);
  const tiers = listed.tiers.map(({ start, price }) => ({ above: start, price }));
  return { base: listed.base, tiers: tiers.sort((a, b) => a.above - b.above) };
}

/** Milliseconds after midnight UTC, for a time such as `00:30:00+08:00`. */
function sinceMidnight(time: string): number {
  return Date.parse(`2000-01-02T${time}`) % DAY_MS;
}

function isPattern(source: string): boolean {
  try {
    new RegExp(source);
    return true;
  } catch {
    return false;
  }
}
