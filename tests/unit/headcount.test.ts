import { afterAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addAdmission, failAdmission } from "../../adapters/store/budget.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { insertSession, updateSession } from "../../adapters/store/sessions.ts";
import { createStore, Store } from "../../adapters/store/store.ts";
import { refusesDelegation, stopsWorker } from "../../machines/budget/rules.ts";
import { headcountOf, headcountToJudgeBy } from "../../recorder/budget/standing.ts";

const folder = mkdtempSync(join(tmpdir(), "turnbook-headcount-"));
const paths = storePaths(folder);
createStore(paths);
const store = new Store(paths, 0);
afterAll(() => {
  store.close();
  rmSync(folder, { recursive: true });
});

const step = fc.record({
  kind: fc.constantFrom("admit", "admit", "start", "start", "fail"),
  by: fc.nat(),
  key: fc.option(fc.constantFrom("a", "b", "c", "d")),
  count: fc.nat(2),
});

let lastId = 0;

function addMember(at, fields) {
  const session = insertSession(store, "claude-code", `s${lastId++}`, at);
  updateSession(store, session, { state: "active", ...fields });
  return session;
}

function familyAfter(steps) {
  const members = [addMember(0, {})];
  steps.forEach(({ kind, by, key, count }, at) => {
    const { ref, root } = members[by % members.length];
    if (kind === "start") members.push(addMember(at, { parent: ref, root, spawnKey: key }));
    else if (kind === "admit") addAdmission(store, { session: ref, key, count, at }, null);
    else failAdmission(store, ref, key);
  });
  return members;
}

/** The dollar cap is reached only where that does not hide the other verdicts. */
function verdicts(budget, caller, wanted, { spawns, unadmittedPlace }) {
  const place = caller.parent === null ? null : unadmittedPlace(caller.ref);
  const unadmitted = place === null ? null : { place, spentBefore: () => ({ cost: 1, tokens: 0 }) };
  const standing = { cost: 0, tokens: 0, spawns };
  return [stopsWorker(budget, standing, { cost: 0, unadmitted }), refusesDelegation(budget, standing, wanted)];
}

test("the headcount that a check uses gives the verdicts of the exact one", async () => {
  const budget = fc.record({
    max_total_spawns: fc.integer({ min: 1, max: 10 }),
    max_total_cost: fc.constant(1),
    let_running_finish: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 14, size: "max" }), budget, (steps, budget) => {
      for (const caller of store.transaction(() => familyAfter(steps))) {
        for (const wanted of [0, 1, 2]) {
          expect(verdicts(budget, caller, wanted, headcountToJudgeBy(store, caller, budget, wanted)))
            .toEqual(verdicts(budget, caller, wanted, headcountOf(store, caller.root)));
        }
      }
    }),
    { seed: 5, numRuns: 400 },
  );
});
