/** The line of JSON with which a usage index begins. */
import * as z from "zod/mini";

/** What every version's line has. */
export const versionSchema = z.object({ version: z.number() });

const rateSchema = z.nullable(
  z.object({ base: z.number(), tiers: z.array(z.object({ above: z.number(), price: z.number() })) }),
);

const periodSchema = z.object({
  since: z.optional(z.number()),
  daily: z.optional(z.object({ start: z.number(), end: z.number() })),
  rates: z.object({
    input: rateSchema,
    cacheRead: rateSchema,
    cacheWrite: rateSchema,
    cacheWrite1h: rateSchema,
    output: rateSchema,
  }),
  perRequest: z.optional(z.number()),
});

const cardSchema = z.object({ source: z.string(), periods: z.tuple([periodSchema], periodSchema) });

export const headerSchema = z.object({
  priceStamp: z.number(),
  // Cards can be looked up again, so an index without them is whole.
  cards: z.catch(z.array(z.tuple([z.string(), z.nullable(cardSchema)])), []),
  /** The length of the numbers that follow. */
  bytes: z.number(),
  names: z.array(z.string()),
  logs: z.record(
    z.string(),
    z.object({
      size: z.number(),
      cursor: z.unknown(),
      lastRise: z.optional(z.object({ key: z.string(), at: z.number() })),
    }),
  ),
});
