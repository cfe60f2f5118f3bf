import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { readFileSync } from "node:fs";
import { buildPage } from "../../adapters/inspector/build-page.ts";
import { patchBetween, patched } from "../../adapters/inspector/delta.ts";
import { GUARD_SENTENCES } from "../../adapters/inspector/guard-sentences.ts";
import { machineGraph, mermaidChart } from "../../adapters/inspector/machine-graph.ts";
import { dollars } from "../../adapters/inspector/page/format.ts";
import { TimeScale } from "../../adapters/inspector/page/time-scale.ts";
import * as guards from "../../machines/session/guards.ts";

test("every guard has a sentence in adapters/inspector/guard-sentences.ts, and every sentence a guard", () => {
  expect(Object.keys(GUARD_SENTENCES).sort()).toEqual(Object.keys(guards).sort());
});

test("parallel transitions are one arrow that names each event once", () => {
  const arrows = machineGraph().arrows.filter(({ from, to }) => from === "idle" && to === "wake_up");
  expect(arrows).toEqual([{ from: "idle", to: "wake_up", events: ["report", "invocation"] }]);
});

test("the diagram in docs/architecture.md is what --inspect --format mermaid prints", () => {
  expect(readFileSync(new URL("../../docs/architecture.md", import.meta.url), "utf8")).toContain(mermaidChart());
});

test("no state or label of the chart overlaps another or leaves the picture", () => {
  const { chart } = JSON.parse(buildPage());
  const boxes = [...chart.states, ...chart.arrows.map(({ label }) => label)];
  const overlap = (a, b) =>
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  expect(boxes.filter(({ x, y, width, height }) => x + width / 2 > chart.width || y + height / 2 > chart.height))
    .toEqual([]);
});

test("a patch that went through JSON turns any list into any other", async () => {
  const list = fc.array(fc.record({ n: fc.nat(3) }), { maxLength: 8 });
  await fc.assert(
    fc.property(list, list, (before, after) => {
      expect(patched(before, JSON.parse(JSON.stringify(patchBetween(before, after))))).toEqual(after);
    }),
    { seed: 1 },
  );
});

test("the time scale keeps order, stays within the plot and can be inverted", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(5_000_000), { minLength: 1, maxLength: 30 }), (times) => {
      const scale = new TimeScale(times);
      const places = times.toSorted((a, b) => a - b).map((at) => scale.placeOf(at));
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect(places[0]).toBe(0);
      expect(places.at(-1)).toBeLessThanOrEqual(1);
      for (const at of times) expect(scale.timeAt(scale.placeOf(at))).toBeCloseTo(at, 1);
    }),
    { seed: 1 },
  );
});

test("a cost too small for four digits does not read as zero", () => {
  expect([0, 0.00004, 0.0042, 1234.5].map(dollars)).toEqual(["$0.00", "<$0.0001", "$0.0042", "$1,234.50"]);
});

test("a night between two minutes of work takes little of the timeline", () => {
  const night = 12 * 3_600_000;
  const scale = new TimeScale([0, 60_000, night, night + 60_000]);
  expect(scale.placeOf(night) - scale.placeOf(60_000)).toBeLessThan(0.03);
});
