import { afterAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mergeIntoTask } from "../../adapters/store/aliases.ts";
import { ownSpend } from "../../adapters/store/budget.ts";
import { findCall, insertCall, replaceCall, selectCalls } from "../../adapters/store/calls.ts";
import { deleteCall, setCallCount } from "../../adapters/store/estimates.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { retireSession } from "../../adapters/store/pruning.ts";
import { saveCost } from "../../adapters/store/rates.ts";
import { costBetween } from "../../adapters/store/reported-cost.ts";
import { moveFamily } from "../../adapters/store/sessions.ts";
import { createStore, Store } from "../../adapters/store/store.ts";
import { hasCallIn, usageBySession } from "../../adapters/store/sums.ts";
import { sumUsage, usageOfCall } from "../../machines/usage.ts";

const folder = mkdtempSync(join(tmpdir(), "turnbook-sums-"));
const paths = storePaths(folder);
createStore(paths);
const store = new Store(paths, 0);
afterAll(() => {
  store.close();
  rmSync(folder, { recursive: true });
});

const SESSIONS = [1, 2, 3];
const TURNS = [1, 2];
const agent = "claude-code";
const count = fc.nat(5_000_000);

const change = fc.record({
  key: fc.constantFrom("a", "b", "c", "d", "e"),
  session: fc.constantFrom(...SESSIONS),
  other: fc.constantFrom(...SESSIONS),
  turn: fc.constantFrom(...TURNS),
  tokens: fc.option(
    fc.record({ input: count, cacheRead: count, cacheWrite: count, cacheWrite1h: count, output: count }),
  ),
  at: fc.nat(4),
  estimated: fc.boolean(),
  apiCalls: fc.option(fc.nat(3)),
  cost: fc.option(fc.nat(2_000_000_000).map((units) => units / 1e10)),
});

const sumOf = (calls) => sumUsage(calls.map((call) => usageOfCall(call, call.cost)));

const known = (write) => (fields) => {
  const call = findCall(store, agent, fields.key);
  if (call) write(call, fields);
};

/** Every way in which the store changes a call's figures or its owner. */
const WRITES = {
  insert: ({ session, turn, ...call }) =>
    insertCall(store, { ...call, model: null }, { agent, session, turn, suspected: 0, branch: null, checkpoint: null }),
  replace: known((call, { tokens, session }) => {
    replaceCall(store, { ...call, tokens, session });
    saveCost(store, call, null);
  }),
  price: known((call, { cost }) => saveCost(store, call, call.tokens && cost)),
  recount: known((call, { estimated, apiCalls }) => setCallCount(store, { ...call, estimated, apiCalls })),
  delete: known((call) => deleteCall(store, call)),
  move: ({ session, turn }) => moveFamily(store, session, session, turn),
  merge: ({ session, other }) =>
    session !== other && mergeIntoTask(store, { ref: session, id: "id", lineCount: 0 }, null, { ref: other, root: 1 }),
  retire: ({ session }) => retireSession(store, session),
};

test("after any writes, a session's sums are those of its calls", async () => {
  const names = fc.constantFrom("insert", "insert", "price", ...Object.keys(WRITES));
  await fc.assert(
    fc.property(fc.array(fc.tuple(names, change), { minLength: 10, maxLength: 40 }), (writes) => {
      for (const [name, fields] of writes) {
        const sql = `INSERT OR IGNORE INTO sessions (ref, root, id, agent, state, context, startedAt, lastAt)
          VALUES (?1, ?1, ?1, 'claude-code', 'idle', '{}', 0, 0)`;
        for (const ref of SESSIONS) store.run(sql, ref);
        WRITES[name](fields);
      }
      for (const ref of SESSIONS) {
        const calls = selectCalls(store, "session = ?", ref);
        const usage = sumOf(calls);
        expect(usageBySession(store).get(ref)).toEqual(calls.length > 0 ? usage : undefined);
        expect({ ...ownSpend(store, ref) }).toEqual({ cost: usage.cost_usd ?? 0, calls: calls.length });
        for (const [from, until] of [[0, Infinity], [1, 3], [3, 1]]) {
          const part = sumOf(calls.filter(({ at }) => at >= from && at < until));
          const cost = costBetween(store, ref, from, until);
          if (part.unpriced_calls > 0) expect(cost).toBeNull();
          else expect(cost).toBeCloseTo(part.cost_usd ?? 0, 10);
        }
        expect(TURNS.map((turn) => hasCallIn(store, ref, turn)))
          .toEqual(TURNS.map((turn) => calls.some((call) => call.turn === turn)));
      }
      store.run("DELETE FROM calls");
    }),
    { seed: 1, numRuns: 100 },
  );
});
