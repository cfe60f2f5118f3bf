import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eachLine, MAX_LINE_BYTES } from "../../adapters/file-lines.ts";

function linesOf(content, marker) {
  const folder = mkdtempSync(join(tmpdir(), "turnbook-lines-"));
  writeFileSync(join(folder, "file"), content);
  const file = openSync(join(folder, "file"), "r");
  const lines = [];
  const offset = eachLine(file, { from: 0, to: Buffer.byteLength(content), marker }, (line, _, terminated) => {
    if (terminated) lines.push(line?.toString() ?? null);
    return terminated;
  });
  closeSync(file);
  rmSync(folder, { recursive: true });
  return { lines, offset };
}

test("lines of any length come out whole, and a marker picks exactly those that have it", async () => {
  const line = fc.tuple(fc.constantFrom(0, 1, 100, 131_071, 131_072, 400_000), fc.constantFrom("", "mark"))
    .map(([length, end]) => "é".repeat(length) + end);
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), line, (lines, unfinished) => {
      const whole = lines.map((text) => `${text}\n`).join("");
      const offset = Buffer.byteLength(whole);
      expect(linesOf(whole + unfinished)).toEqual({ lines, offset });
      expect(linesOf(whole + unfinished, "mark")).toEqual({
        lines: lines.filter((text) => text.includes("mark")),
        offset,
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a line past the limit is skipped, and the next one is read", () => {
  expect(linesOf(`a\n${"x".repeat(MAX_LINE_BYTES + (1 << 20))}\nb\n`).lines).toEqual(["a", null, "b"]);
});
