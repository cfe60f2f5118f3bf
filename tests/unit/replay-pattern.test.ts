import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { differences, formatDifferences } from "../../adapters/replay/pattern.ts";
import { escapePlaceholders, fill } from "../../adapters/replay/placeholders.ts";

test.each([
  [{ a: 1 }, { a: 1, b: 2 }, true],
  [{ a: null }, {}, false],
  [{ a: 0 }, { a: null }, false],
  [{ a: 1 }, { a: "1" }, false],
  [{}, null, false],
  [["a", "b"], ["b", "a"], true],
  [["a"], ["a", "a"], false],
  [["a", "a"], ["a", "b"], false],
  [[{ a: 1 }, { a: 1, b: 2 }], [{ a: 1, b: 2 }, { a: 1 }], true],
  [{ $in_order: ["a", "b"] }, ["b", "a"], false],
  [{ $includes: ["a"] }, ["b", "a"], true],
  [{ $includes: ["ell", "z"] }, "hello", false],
  [{ $count: 2 }, "ab", false],
  [{ $one_of: [null, { a: 0 }] }, null, true],
  [{ $not: "running" }, "lost", true],
  [{ misspelt: { $not: "running" } }, { state: "running" }, false],
])("the pattern %j against %j matches: %p", (pattern, actual, matches) => {
  expect(differences(pattern, actual).length === 0).toBe(matches);
});

test("a diff compares an item with the nearest one, and lists what is left over", () => {
  const found = differences({ rows: [{ id: "b", n: 1 }] }, { rows: [{ id: "a", n: 5 }, { id: "b", n: 2 }] });
  expect(formatDifferences(found).split("\n")).toEqual([
    "rows[1].n",
    "  - expected 1",
    "  + got      2",
    "rows[0]",
    "  - expected nothing",
    '  + got      {"id":"a","n":5}',
  ]);
});

test("any text survives being escaped and filled", async () => {
  const text = fc.string({ unit: fc.constantFrom("{", "}", "a", ".", "$", "&", "{repo}") });
  await fc.assert(fc.property(text, (value) => fill(escapePlaceholders(value), () => "filled") === value), {
    seed: 1,
    numRuns: 2000,
  });
});
