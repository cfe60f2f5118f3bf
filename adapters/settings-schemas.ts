/** What a settings file may hold. Unknown keys are refused, since a misspelt cap or rate would go unnoticed. */
import * as z from "zod/mini";

const DOLLARS = { error: "must be a positive number" };
const WHOLE = { error: "must be a positive whole number" };
const RATE = { error: "must be a number of US dollars per million tokens, 0 or more" };

const flag = z.optional(z.boolean({ error: "must be true or false" }));
const cost = z.optional(z.number(DOLLARS).check(z.gt(0, DOLLARS)));
const count = z.optional(z.int(WHOLE).check(z.gt(0, WHOLE)));
const rate = z.number(RATE).check(z.gte(0, RATE));

const priceSchema = z.strictObject({
  input: rate,
  output: rate,
  cache_read: z.optional(rate),
  cache_write: z.optional(rate),
  cache_write_1h: z.optional(rate),
});

/** A price that the user gives for one model, in US dollars per million tokens. */
export type UserPrice = z.infer<typeof priceSchema>;

/** The `prices` setting, by model name. */
export type UserPrices = Record<string, UserPrice>;

export const settingsSchema = z.strictObject(
  {
    $schema: z.optional(z.string()),
    trailer: flag,
    metadata_only: flag,
    redact_patterns: z.optional(
      z.array(z.string({ error: "must be text" }), { error: "must be a list of regular expressions" }),
    ),
    prices: z.optional(z.record(z.string(), priceSchema)),
    budget: z.optional(
      z.strictObject(
        {
          max_total_cost: cost,
          max_total_tokens: count,
          max_total_spawns: count,
          max_task_cost: cost,
          let_running_finish: flag,
        },
        { error: "must be an object of caps" },
      ),
    ),
  },
  { error: "must be a JSON object" },
);

/** One settings file. */
export type SettingsFile = z.infer<typeof settingsSchema>;
