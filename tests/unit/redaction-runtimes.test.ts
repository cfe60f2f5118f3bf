import { afterAll, beforeAll, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRedactor } from "../../adapters/redaction/redactor.ts";
import { CARRIERS, plantedSecrets } from "../support/planted-secrets.ts";

const root = join(import.meta.dirname, "../..");
const program = join(root, "tests/support/redact-file.ts");
const folder = mkdtempSync(join(tmpdir(), "turnbook-redaction-"));
const input = join(folder, "input.jsonl");
const lines = plantedSecrets().flatMap(({ text }) => Object.values(CARRIERS).map(({ write }) => write(text))).join("") +
  CARRIERS.JSON.write(`data:image/png;base64,${"Ab1/".repeat(600_000)} PASSWORD=${"Ab1".repeat(600_000)}`);

function run(command, ...args) {
  const env = { PATH: process.env.PATH, HOME: folder, DENO_NO_UPDATE_CHECK: "1" };
  return execFileSync(command, args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

beforeAll(() => writeFileSync(input, lines));
afterAll(() => rmSync(folder, { recursive: true }));

test("a program compiled ahead of time redacts as the source does", async () => {
  run(process.execPath, "build", "--compile", "--aot", "--minify", program, "--outfile", "redact");
  expect(run(join(folder, "redact"), input)).toBe(await createRedactor([]).jsonLines(lines));
}, 60_000);

test("Deno redacts as Bun does", async () => {
  expect(run(join(root, "node_modules/.bin/deno"), "run", "--allow-read", program, input))
    .toBe(await createRedactor([]).jsonLines(lines));
}, 60_000);
