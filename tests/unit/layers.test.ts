import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");
const LAYERS = ["commands", "recorder", "adapters", "machines"];

/** Every import in a layer, of types and on demand too. A relative one is given from the project's root. */
function importsOf(layer) {
  const files = readdirSync(join(ROOT, layer), { recursive: true }).filter((name) => name.endsWith(".ts"));
  return files.map((name) => join(layer, name)).flatMap((file) => {
    const found = readFileSync(join(ROOT, file), "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"\s]+)"[;)]/gm);
    return Array.from(found, ([, name]) => ({ file, target: name.startsWith(".") ? join(dirname(file), name) : name }));
  });
}

test.each(LAYERS)("%s imports nothing from the layers above it, the tests or the tooling", (layer) => {
  const forbidden = [...LAYERS.slice(0, LAYERS.indexOf(layer)), "tests", "bench", "scripts"];
  const imports = importsOf(layer);
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ target }) => forbidden.includes(target.split("/")[0]))).toEqual([]);
});

test("machines import nothing that reaches the outside world", () => {
  expect(importsOf("machines").filter(({ target }) => !/^(machines\/|xstate$)/.test(target))).toEqual([]);
});
