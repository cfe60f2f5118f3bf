import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../../adapters/failure.ts";
import { rateCard } from "../../adapters/prices/rate-card.ts";
import { isPriced, periodsOf } from "../../adapters/prices/table-format.ts";
import { savedTablePath, tableStamp } from "../../adapters/prices/table.ts";
import { updatePrices } from "../../adapters/prices/update.ts";
import { settingsSchema } from "../../adapters/settings-schemas.ts";
import { costOf } from "../../machines/cost.ts";

const M = 1_000_000;
const NONE = { personal: {}, shared: {} };
const bundled = await waitForUpdate();
const realHome = process.env.HOME;
let home;

beforeEach(() => {
  home = process.env.HOME = mkdtempSync(join(tmpdir(), "turnbook-prices-"));
});

afterEach(() => {
  process.env.HOME = realHome;
  rmSync(home, { recursive: true });
});

function call(tokens, more = {}) {
  const all = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0, ...tokens };
  return { key: "k", model: null, at: Date.UTC(2027, 0, 2), tokens: all, estimated: false, apiCalls: 1, ...more };
}

const cost = (model, tokens, own = {}) => costOf(rateCard(model, { ...NONE, ...own }), call(tokens));

describe("the cost of a call", () => {
  test("equals the library's for every model that it prices by input and output", async () => {
    const count = fc.oneof(fc.nat(3000), fc.nat(300_000));
    const tokens = fc.record({ input: count, cacheRead: count, cacheWrite: count, cacheWrite1h: count, output: count });
    // Whole half hours hit the very edges of dated and daily prices.
    const at = fc.tuple(fc.nat(1200), fc.nat(47)).map(([day, half]) => Date.UTC(2024, 5, day, 0, half * 30));
    const samples = await fc.sample(fc.tuple(tokens, at), { seed: 7, numRuns: 400, plugins: [fc.unbiased()] });

    let compared = 0;
    for (const provider of bundled) {
      for (const model of provider.models) {
        const periods = periodsOf(model);
        if (!periods.every(({ rates }) => rates.input && rates.output)) continue;
        const card = JSON.parse(JSON.stringify({ source: "", periods }));
        const alone = { ...provider, models: [{ ...model, match: { equals: "m" } }] };
        for (let run = 0; run < (periods.length > 1 ? 40 : 4); run++) {
          const [drawn, time] = samples[compared++ % samples.length];
          const { input, cacheRead, cacheWrite, output } = drawn;
          const listed = calcPrice({}, "m", { provider: alone, timestamp: new Date(time) }).model_price;
          // Where Claude's 1-hour price is missing, the library charges too little.
          const cacheWrite1h = model.id.includes("claude") && !listed.cache_write_1h_mtok ? 0 : drawn.cacheWrite1h;
          const usage = {
            input_tokens: input + cacheRead + cacheWrite + cacheWrite1h,
            cache_read_tokens: cacheRead,
            cache_write_tokens: cacheWrite + cacheWrite1h,
            cache_write_1h_tokens: cacheWrite1h,
            output_tokens: output,
          };
          const expected = calcPrice(usage, "m", { provider: alone, timestamp: new Date(time) }).total_price;
          expect(costOf(card, call({ ...drawn, cacheWrite1h }, { at: time })), model.id).toBeCloseTo(expected, 8);
        }
      }
    }
    expect(compared).toBeGreaterThan(5000);
  });

  test("has both cache tiers, at 1.25 and 2 times Claude's input price", () => {
    const writes = { cacheWrite: M, cacheWrite1h: M };
    expect(cost("claude-opus-4-5", writes)).toBe(16.25);
    expect(cost("github-copilot/claude-opus-4.5", writes)).toBe(16.25);
    expect(cost("claude-next", writes, { personal: { "claude-next": { input: 5, output: 25 } } })).toBe(16.25);
  });

  test("rises for the whole call above a long-context limit, unless the row is a sum", () => {
    expect(cost("gpt-6.2-sol", { input: 72_000, cacheRead: 200_000, output: 1000 })).toBe(0.174);
    const long = { input: 100_000, cacheRead: 200_000, output: 1000 };
    expect(cost("gpt-6.2-sol", long)).toBe(0.455);
    expect(costOf(rateCard("gpt-6.2-sol", NONE), call(long, { estimated: true }))).toBe(0.23);
  });

  test("is unknown without token figures, or with tokens that have no rate", () => {
    expect(costOf(rateCard("gpt-5", NONE), call({}, { tokens: null }))).toBeNull();
    expect(cost("openai/text-embedding-3-small", { input: M })).toBe(0.02);
    expect(cost("openai/text-embedding-3-small", { input: M, output: 1 })).toBeNull();
  });

  test("in fast mode equals the library's, for every model that has the mode", () => {
    const { models } = bundled.find(({ id }) => id === "anthropic");
    const fast = models.filter(({ price_variants }) => price_variants?.some(({ when }) => when.speed === "fast"));
    expect(fast.length).toBeGreaterThan(3);
    const tokens = { input: 1, cacheRead: 20, cacheWrite: 300, cacheWrite1h: 4000, output: 50_000 };
    const usage = {
      input_tokens: 4321,
      cache_read_tokens: 20,
      cache_write_tokens: 4300,
      cache_write_1h_tokens: 4000,
      output_tokens: 50_000,
    };
    for (const { id } of fast) {
      const { total_price } = calcPrice(usage, id, { priceContext: { speed: "fast" }, timestamp: new Date(call().at) });
      expect(cost(`${id}-fast`, tokens), id).toBeCloseTo(total_price, 8);
    }
  });

  test("charges cached tokens as input where no cache price is known", () => {
    expect(cost("gpt-4-turbo", { cacheRead: M })).toBe(10);
  });
});

describe("a model's name", () => {
  test("finds the model that the library finds, for every id that the library knows", () => {
    for (const provider of bundled) {
      for (const { id } of provider.models) {
        const found = calcPrice({}, id, { providerId: provider.id })?.model;
        if (found?.id !== id || !isPriced(found)) continue;
        expect(rateCard(`${provider.id}/${id}`, NONE)?.periods, `${provider.id}/${id}`).toEqual(periodsOf(found));
      }
    }
  });

  test.each([
    ["gemini-4-neon-high", 15],
    [
      "gemini-3.8-flash-low",
      calcPrice({ output_tokens: M }, "gemini-3.8-flash", { timestamp: new Date(call().at) }).total_price,
    ],
    ["gemini-3.1-pro-high", 12],
    ["gemini-3.1-pro-preview-customtools", 12],
    ["models/gemini-4-neon", 15],
    ["gemini-4-neon-preview-11-18", 15],
    ["opencode/gpt-6.2-sol", 10],
    ["github-copilot/claude-opus-5-6", 20],
    ["claude-opus-5-6-fast", 40],
    ["anthropic/claude-opus-5-6-20261221-fast", 40],
    ["claude-opus-4-8-fast", 50],
    ["claude-opus-4-6-fast", 150],
    ["claude-opus-5-6[1m]", 20],
    ["Claude-Opus-5.6", 20],
    ["claude-opus-5-6-20261201", 20],
    ["claude-opus-4-6-thinking", 25],
    ["claude-sonnet-4-20250514", 15],
    ["claude-sonnet-4-5@20250929", 15],
    ["claude-3-5-sonnet-v2@20241022", 15],
    ["anthropic/claude-opus-5-6", 20],
    ["openrouter/anthropic/claude-opus-5-6", 20],
    ["global.anthropic.claude-opus-5-6-v1:0", 20],
    ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", 16.5],
    ["gateway/gpt-4.1", 8],
    ["gpt-6.1-sol", 10],
  ])("%s has an output price of $%d", (model, price) => {
    expect(cost(model, { output: M })).toBe(price);
  });

  test.each([
    "",
    "m1",
    "haiku",
    "<synthetic>",
    "constructor",
    "claude-opus-4-10",
    "claude-opus-5-7",
    "claude-opus-5-60",
    "claude-sonnet-4-5-1",
    "claude-opus-4-5-fast",
    "us.anthropic.claude-opus-4-61-v1:0",
    "gemini-3.8-flash-lite",
    "gemini-4-argon-2",
    "gemini-5-neon-high",
    "gpt-6.3-sol",
    "gemini-3.8-flash-v2",
  ])("%p is unpriced", (model) => {
    expect(rateCard(model, NONE)).toBeNull();
  });

  test("that the table lists with no price is not free", () => {
    const empty = bundled.flatMap(({ id, models }) =>
      models.filter(({ prices }) => Object.keys(prices).length === 0).map((model) => `${id}/${model.id}`)
    );
    expect(empty.length).toBeGreaterThan(0);
    for (const model of empty) {
      const card = rateCard(model, NONE);
      expect(card && costOf(card, call({ input: M, output: M })), model).not.toBe(0);
    }
  });
});

describe("the user's prices", () => {
  test("override a list price when personal, and scale the cache rates left out", () => {
    const personal = { "claude-opus-5-6": { input: 2, output: 10 } };
    const shared = { "claude-opus-5-6": { input: 99, output: 99 } };
    expect(cost("claude-opus-5-6[1m]", { input: M, output: M }, { personal, shared })).toBe(12);
    expect(cost("claude-opus-5-6", { cacheRead: M }, { personal })).toBe(0.1);
  });

  test("hold for fast mode only under its own name", () => {
    const price = (name) =>
      cost("claude-opus-5-6-fast", { output: M }, { personal: { [name]: { input: 1, output: 2 } } });
    expect(["claude-opus-5-6", "claude-opus-5-6-fast"].map(price)).toEqual([40, 2]);
  });

  test("may make a model free", () => {
    expect(cost("ollama/Local", { input: M, cacheRead: M }, { personal: { local: { input: 0, output: 0 } } })).toBe(0);
  });

  test("price an unknown model when shared", () => {
    expect(cost("m1", { output: M, cacheRead: M }, { shared: { m1: { input: 2, output: 3, cache_read: 1 } } })).toBe(4);
  });

  test("raise but never lower a known rate when shared, under any of the model's names", () => {
    const shared = { "gpt-6.2-sol-high": { input: 3, output: 0, cache_read: 0 } };
    const price = (tokens) => cost("gpt-6.2-sol-high", tokens, { shared });
    expect([{ input: 1000 }, { input: M }, { output: M }, { cacheRead: 1000 }].map(price)).toEqual([
      0.003,
      4,
      10,
      1e-4,
    ]);
    expect(rateCard("gpt-6.2-sol-high", { personal: {}, shared }).source).toEndWith("raised by shared settings");
  });

  test.each([
    { input: -1, output: 1 },
    { input: "5$", output: 1 },
    { input: 1 },
    { input: 1, output: 1, cacheRead: 1 },
  ])(
    "are rejected as %j",
    (price) => expect(settingsSchema.safeParse({ prices: { m: price } }).success).toBe(false),
  );
});

describe("an update", () => {
  const tableWith = (prices) =>
    JSON.stringify([{
      id: "anthropic",
      model_match: { contains: "claude" },
      models: [{ id: "claude-opus-5-6", match: { equals: "claude-opus-5-6" }, prices }],
    }]);
  const table = tableWith([
    { prices: { input_mtok: 1, output_mtok: 1 } },
    { constraint: { start_date: "2026-12-01" }, prices: { input_mtok: 3, output_mtok: 7 } },
  ]);

  function updateFromFile(text) {
    writeFileSync(join(home, "data.json"), text);
    return updatePrices(join(home, "data.json"));
  }

  async function updateFromServer(respond, timeLimitMs?) {
    const server = createServer((_, response) => respond(response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      return await updatePrices(`http://127.0.0.1:${server.address().port}/data.json`, timeLimitMs);
    } finally {
      server.close();
      server.closeAllConnections();
    }
  }

  test("from a URL changes the stamp and the prices that it has, and keeps the others", async () => {
    const before = tableStamp();
    expect(await updateFromServer((response) => response.end(table))).toEqual({ models: 1 });
    expect(tableStamp()).not.toBe(before);
    expect(cost("claude-opus-5-6", { output: M })).toBe(7);
    expect(rateCard("claude-opus-5-6", NONE).source).toBe("updated table (anthropic)");
    expect(cost("claude-opus-4-5", { output: M })).toBe(25);
  });

  test("from a file reads the library's whole table, with a BOM too", async () => {
    const { periods } = rateCard("deepseek-chat", NONE);
    expect((await updateFromFile(`\uFEFF${JSON.stringify(bundled)}`)).models).toBeGreaterThan(1000);
    expect(rateCard("deepseek-chat", NONE)).toEqual({ source: "updated table (deepseek)", periods });
    expect(rateCard("claude-opus-5-6-fast", NONE).source).toBe("updated table (anthropic)");
  });

  test.each([
    ["a missing file", () => updatePrices(join(home, "absent.json")), "ENOENT"],
    ["a web page", () => updateFromServer((response) => response.end("<html>")), "JSON"],
    ["an error status", () => updateFromServer((response) => response.writeHead(503).end(table)), "answered 503"],
    ["a stalled download", () => updateFromServer((response) => response.write("["), 50), "did not arrive"],
    ["a huge download", () => updateFromServer((response) => response.end(Buffer.alloc(21 * M))), "larger than 20 MB"],
    ["other JSON", () => updateFromFile("{}"), "not in the format"],
    ["a negative price", () => updateFromFile(tableWith({ input_mtok: -1 })), "at 0.models.0.prices"],
    ["a table without prices", () => updateFromFile(tableWith({})), "prices no model"],
  ])("keeps the old table after %s", async (_, update, cause) => {
    await updateFromFile(table);
    const before = [tableStamp(), readFileSync(savedTablePath(), "utf8")];
    const failure = await update().catch((error) => error);
    expect(failure).toBeInstanceOf(Failure);
    expect(failure.message).toContain(cause);
    expect([tableStamp(), readFileSync(savedTablePath(), "utf8")]).toEqual(before);
  });

  test("that was damaged later gives way to the bundled prices", async () => {
    await updateFromFile(table);
    writeFileSync(savedTablePath(), table.slice(0, 20));
    expect(cost("claude-opus-5-6", { output: M })).toBe(20);
  });
});
