import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { riseOf } from "../../machines/running-total.ts";

function reading(input, at) {
  const tokens = { input, cacheRead: input * 3, cacheWrite: 0, cacheWrite1h: 0, output: 1 };
  return { key: "s:total", model: null, at, tokens, estimated: true, apiCalls: null };
}

test("rows add up to what was used, through repeats and restarts, and their keys sort by age", async () => {
  const event = fc.oneof(fc.nat(1000), fc.constant("restart"));
  await fc.assert(
    fc.property(fc.array(event, { size: "medium" }), (events) => {
      const rows = [];
      let [total, used] = [0, 0];
      for (const [at, event] of events.entries()) {
        // A restart shows only as a drop.
        if (event === "restart" && total <= 1) continue;
        used += event === "restart" ? 1 : event;
        total = event === "restart" ? 1 : total + event;
        for (let repeat = 0; repeat < 2; repeat++) {
          rows.push(...[riseOf(reading(total, at), rows.at(-1))].filter(Boolean));
        }
      }
      expect(rows.reduce((sum, { tokens }) => sum + tokens.input, 0)).toBe(used);
      const keys = rows.map(({ key }) => key);
      expect([...new Set(keys)].sort()).toEqual(keys);
    }),
    { seed: 1 },
  );
});

test("a lower reading from before the last row is an old copy, not a restart", () => {
  expect(riseOf(reading(100, 1), riseOf(reading(300, 2), undefined))).toBeNull();
});
