import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { CAP_NAMES, hasCap, tightened } from "../../machines/budget/caps.ts";
import { refusesDelegation } from "../../machines/budget/rules.ts";
import { headcount } from "../../machines/budget/spawns.ts";

const SEEDED = { seed: 3, numRuns: 300 };

test("no shared budget loosens a personal one", async () => {
  const caps = Object.fromEntries(CAP_NAMES.map((name) => [name, fc.integer({ min: 1, max: 9 })]));
  const budget = fc.record({ ...caps, let_running_finish: fc.boolean() }, { requiredKeys: [] });
  await fc.assert(
    fc.property(budget.filter(hasCap), budget, (own, shared) => {
      const merged = tightened(own, shared);
      for (const name of CAP_NAMES) expect(merged[name] ?? Infinity).toBeLessThanOrEqual(own[name] ?? Infinity);
      expect(!!merged.let_running_finish && !own.let_running_finish).toBe(false);
    }),
    SEEDED,
  );
});

test("in whatever order admitted subagents appear, each is admitted and the cap is never passed", async () => {
  const step = fc.record({ asks: fc.nat(3), starts: fc.nat(20), knowsKey: fc.boolean() });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 12 }), fc.array(step, { maxLength: 30, size: "max" }), (cap, steps) => {
      const [children, admissions, unstarted] = [[], [], []];
      let admitted = 0;
      steps.forEach(({ asks, starts, knowsKey }, at) => {
        const standing = { cost: 0, tokens: 0, ...headcount(children, admissions) };
        if (asks > 0 && !refusesDelegation({ max_total_spawns: cap }, standing, asks)) {
          admissions.push({ session: 0, key: `k${at}`, count: asks, at, after: children.length, state: "open" });
          unstarted.push(...Array(asks).fill(`k${at}`));
          admitted += asks;
        }
        for (const key of unstarted.splice(starts % (unstarted.length + 1), 1)) {
          children.push({ ref: children.length + 1, parent: 0, spawnKey: knowsKey ? key : null, startedAt: at });
        }
        const { spawns, unadmittedPlace } = headcount(children, admissions);
        expect(spawns).toBe(admitted);
        expect(spawns).toBeLessThanOrEqual(cap);
        expect(children.filter(({ ref }) => unadmittedPlace(ref) !== null)).toEqual([]);
      });
    }),
    SEEDED,
  );
});
