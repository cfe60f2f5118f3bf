/** The line of JSON with which a usage index begins. */
import * as z from "zod/mini";

/** What every version's line has. */
export const versionSchema = z.object({ version: z.number() });

export const headerSchema = z.object({
  priceStamp: z.number(),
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
