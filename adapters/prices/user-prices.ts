import * as z from "zod/mini";

/** A price that the user gives for one model, in US dollars per million tokens. */
export interface UserPrice {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
  cache_write_1h?: number;
}

/** The `prices` setting, by model name. */
export type UserPrices = Record<string, UserPrice>;

/** The schema of the `prices` setting. It rejects unknown keys, since a misspelt rate would misprice every call. */
export function userPricesSchema(): z.ZodMiniType<UserPrices> {
  const error = "must be a number of US dollars per million tokens, 0 or more";
  const price = z.number({ error }).check(z.gte(0, { error }));
  return z.record(
    z.string(),
    z.strictObject({
      input: price,
      output: price,
      cache_read: z.optional(price),
      cache_write: z.optional(price),
      cache_write_1h: z.optional(price),
    }),
  );
}
