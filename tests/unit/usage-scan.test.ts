import { afterAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { abridge } from "../../adapters/agents/claude-code/abridge.ts";
import { read } from "../../adapters/agents/claude-code/transcript.ts";
import { metaOf } from "../../adapters/agents/codex/rollouts.ts";
import { CallTable } from "../../adapters/usage-index/call-table.ts";
import { decodeIndex, emptyIndex, encodeIndex } from "../../adapters/usage-index/log-index.ts";
import { slicesOf } from "../../adapters/usage-index/slices.ts";
import { rateCard } from "../../adapters/prices/rate-card.ts";
import { QUARTER_HOUR_MS, roundDollars, sumUsage, usageOfCall } from "../../machines/usage.ts";
import { sharesOf } from "../../recorder/usage/shares.ts";

const folder = mkdtempSync(join(tmpdir(), "turnbook-scan-"));
afterAll(() => rmSync(folder, { recursive: true }));

function row(id, output, input = {}) {
  const content = [{ type: "tool_use", id: "toolu_1", name: "Fetch", input }];
  const usage = { input_tokens: 3, output_tokens: output, iterations: [{ cache_creation: { total: 1 } }] };
  const message = { id: `msg_${id}`, model: "claude-opus-4-5", content, stop_reason: null, usage };
  return { message, requestId: `req_${id}`, type: "assistant", timestamp: "2027-01-02T03:04:05Z" };
}

/** The distinct calls that a read of this text tells. */
function callsIn(text, callsOnly) {
  const transcript = join(folder, "session.jsonl");
  writeFileSync(transcript, text);
  const calls = new Set();
  read({ id: "session", transcript }, null, ({ call }) => call && calls.add(JSON.stringify(call)), { callsOnly });
  return [...calls];
}

test("an assistant row is cut down to its call", () => {
  const { text } = abridge(Buffer.from(JSON.stringify(row(1, 5, { text: "long → text" }))));
  expect(JSON.parse(text)).toEqual({ ...row(1, 5), message: { ...row(1, 5).message, content: [{}] } });
});

test("reading only calls gives those of a full read, whatever tools' inputs hold and wherever rows were cut off", async () => {
  const lookalike = { content: [{ a: 1 }], stop_reason: "x", usage: { input_tokens: 999 } };
  const input = fc.constantFrom(
    {},
    lookalike,
    { message: lookalike },
    { text: JSON.stringify(row(9, 9)) },
    { rows: [row(8, 8)] },
  );
  const sorted = (_, value) => value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  const line = fc.tuple(fc.nat(2), fc.nat(2), input, fc.constantFrom(undefined, undefined, sorted), fc.nat(900))
    .map(([id, output, input, order, cut]) => {
      const text = JSON.stringify(row(id, output, input), order);
      // A row that a crash cut off has no newline, so the next one goes on in its line.
      return cut < 300 ? text.slice(0, cut) : `${text}\n`;
    });
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
      expect(callsIn(lines.join(""), true)).toEqual(callsIn(lines.join(""), false));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("tables that are joined hold what one table would", async () => {
  const name = fc.constantFrom("a", "b", null);
  const call = fc.record({
    // Ids that share their low bits fall on the same slots.
    id: fc.nat(3000).map((n) => 1 + n % 7 + n * 2 ** 32),
    rank: fc.nat(3),
    session: fc.constantFrom("s", "a"),
    task: name,
    branch: name,
    model: name,
    output: fc.nat(9),
  }).map(({ output, ...rest }) => ({
    ...rest,
    at: 1,
    estimated: false,
    apiCalls: 1,
    cost: undefined,
    tokens: { input: 1, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output },
  }));
  const tableOf = (calls) => {
    const table = new CallTable();
    calls.forEach((call) => table.add(call));
    return table;
  };
  const rowsOf = (table) => Array.from({ length: table.length }, (_, row) => structuredClone(table.at(row)));
  const calls = fc.array(call, { maxLength: 1500, size: "max" });
  await fc.assert(
    fc.property(calls, calls, (first, second) => {
      const joined = tableOf(first);
      joined.addAll(tableOf(second));
      expect(joined.length).toBe(new Set([...first, ...second].map(({ id }) => id)).size);
      expect(rowsOf(joined)).toEqual(rowsOf(tableOf([...first, ...second])));
    }),
    { seed: 1, numRuns: 10 },
  );
});

test("a table's slices add up to its calls, for each owner, branch, model and quarter of an hour", async () => {
  const mostly = (usual, other) => fc.constantFrom(usual, usual, usual, usual, usual, usual, other);
  const count = fc.nat(1e6);
  const call = fc.record({
    at: mostly(QUARTER_HOUR_MS - 1, QUARTER_HOUR_MS),
    session: mostly("s", "t"),
    task: mostly(null, "a"),
    branch: mostly("main", null),
    model: mostly("m", null),
    estimated: mostly(false, true),
    apiCalls: fc.option(fc.nat(3)),
    tokens: fc.option(
      fc.record({ input: count, cacheRead: count, cacheWrite: count, cacheWrite1h: count, output: count }),
    ),
  });
  const costOf = ({ tokens }) => tokens && tokens.input % 4 ? roundDollars(tokens.output / 3e5) : null;
  const sums = (slices) =>
    Array.from(
      Map.groupBy(
        slices,
        (it) => [it.session, it.task, it.branch, it.model, Math.floor(it.at / QUARTER_HOUR_MS)].join(),
      ),
      ([key, group]) => [key, sumUsage(group.map(({ usage }) => usage))],
    );
  await fc.assert(
    fc.property(fc.array(call, { maxLength: 40, size: "max" }), (calls) => {
      const table = new CallTable();
      calls.forEach((call, id) => table.add({ ...call, id, rank: 0 }));
      table.price(costOf, { again: false });
      expect(sums(slicesOf(table))).toEqual(sums(calls.map((it) => ({ ...it, usage: usageOfCall(it, costOf(it)) }))));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an index keeps its rate cards whole, and opens without any", () => {
  const models = ["claude-sonnet-4-5", "gemini-2.5-pro", "deepseek-chat", "o3", "sonar", "no-such-model"];
  const cards = new Map(models.map((model) => [model, rateCard(model, { personal: {}, shared: {} })]));
  const saved = Buffer.concat(encodeIndex({ ...emptyIndex(), cards }));
  expect(decodeIndex(saved, "index").cards).toEqual(cards);
  const without = Buffer.from(saved.toString().replace('"cards"', '"other"'));
  expect(decodeIndex(without, "index").cards).toEqual(new Map());
});

test("Codex's first line says the same of its thread, whatever its instructions hold", async () => {
  const piece = fc.constantFrom('"', "\\", '"}', "→", "a", '"base_instructions":{"text":"', "x".repeat(20_000));
  let files = 0;
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const transcript = join(folder, `rollout-${files++}.jsonl`);
      const payload = { id: "thread", base_instructions: { text: pieces.join("") }, git: { branch: "ü" } };
      const line = JSON.stringify({ type: "session_meta", payload });
      writeFileSync(transcript, line.slice(0, line.indexOf('"},"git"')));
      expect(metaOf(transcript)).toBeUndefined();
      writeFileSync(transcript, `${line}\n`);
      expect(metaOf(transcript)).toEqual({ id: "thread", git: { branch: "ü" } });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([[10, 8, 1], [300, 1, 1], [300, 2, 2], [300, 4, 4], [300, 64, 6]])(
  "%d logs of a megabyte on %d cores are read in %d shares, each log once",
  (count, cores, shares) => {
    const logs = Array.from({ length: count }, (_, number) => number);
    const divided = sharesOf(logs, () => 2 ** 20, () => cores);
    expect(divided).toHaveLength(shares);
    expect(divided.flat().sort((a, b) => a - b)).toEqual(logs);
  },
);
