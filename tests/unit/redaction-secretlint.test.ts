import { expect, test } from "bun:test";
import { lintSource } from "@secretlint/core";
import { creator, rules } from "@secretlint/secretlint-rule-preset-recommend";
import { indexRules } from "../../adapters/redaction/keyword-index.ts";
import { createRedactor } from "../../adapters/redaction/redactor.ts";
import { prefilters, presetRules, withPreset } from "../../adapters/redaction/secretlint.ts";
import { replaceSpans } from "../../adapters/redaction/span.ts";
import { leaks, plantedSecrets } from "../support/planted-secrets.ts";

const nameOf = (id) => id.replace("@secretlint/secretlint-rule-", "");

/** The scanners that report something when secretlint's own engine reads the text. */
async function scannersThatReport(content) {
  const { messages } = await lintSource({
    source: { content, filePath: "output.txt", ext: ".txt", contentType: "text" },
    options: { config: { rules: [{ id: creator.meta.id, rule: creator }] } },
  });
  return messages.map((message) => nameOf(message.ruleId));
}

test("each scanner of the preset has a prefilter", () => {
  expect([...Object.keys(prefilters()), "filter-comments", "gcp"].sort()).toEqual(
    rules.map((rule) => nameOf(rule.meta.id)).sort(),
  );
});

test("the prefiltered scanners alone remove each planted secret that secretlint's engine reports", async () => {
  const search = indexRules(presetRules());
  const exercised = new Set();
  for (const { kind, secret, text } of plantedSecrets()) {
    const reporting = await scannersThatReport(text);
    // The preset reads a password only up to its first "@".
    if (reporting.length === 0 || secret.includes("@")) continue;
    for (const name of reporting) exercised.add(name);
    const long = `${"filler ".repeat(500)}${text}\n`.repeat(8);
    const redacted = await withPreset(() => {
      const found = [];
      search(long, found);
      return replaceSpans(long, found);
    });
    expect([kind, leaks(redacted, secret)]).toEqual([kind, false]);
  }
  expect([...exercised].sort()).toEqual(Object.keys(prefilters()).sort());
});

test("a secretlint-disable comment hides nothing", async () => {
  const { secret } = plantedSecrets().find(({ kind }) => kind === "Databricks token");
  const text = (value) => `// secretlint-disable\n${value}`;
  expect(await scannersThatReport(text(secret))).toEqual([]);
  expect(await createRedactor([]).text(text(secret))).toBe(text("[REDACTED]"));
});
