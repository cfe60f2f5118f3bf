import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { AGENT_NAMES } from "../../adapters/agents/list.ts";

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

/** The packages and built-in modules that an agent's hook loads, each with the file that imports it. */
function hookImports() {
  const agents = AGENT_NAMES.map((name) => `adapters/agents/${name}/agent.ts`);
  const entries = ["commands/hook.ts", "commands/agent-hook.ts", "recorder/agent-hook.ts", "recorder/budget/gate.ts"];
  const loaded = new Set([...entries, ...agents]);
  const imports = [];
  for (const file of loaded) {
    if (!file.endsWith(".ts")) continue;
    for (const { kind, path } of new Bun.Transpiler({ loader: "ts" }).scanImports(readFileSync(join(ROOT, file)))) {
      if (kind !== "import-statement") continue;
      if (path.startsWith(".")) loaded.add(join(dirname(file), path));
      else imports.push({ file, path });
    }
  }
  return imports;
}

test("what an agent's hook loads imports zod only in files of schemas, which the build compiles", () => {
  const withZod = hookImports().filter(({ path }) => path.startsWith("zod")).map(({ file }) => file);
  expect(withZod).toContain("adapters/settings-schemas.ts");
  expect(withZod.filter((file) => !file.endsWith("schemas.ts"))).toEqual([]);
});

test("an agent's hook loads three built-in modules, and none of the parts of node:fs that load others", () => {
  const builtIns = hookImports().filter(({ path }) => path.startsWith("node:"));
  expect(new Set(builtIns.map(({ path }) => path))).toEqual(new Set(["node:fs", "node:path", "node:sqlite"]));
  const lazyPart = /import [^;]*(\bpromises\b|Stream\b|\*)[^;]* from "node:fs"/;
  expect(builtIns.filter(({ file }) => lazyPart.test(readFileSync(join(ROOT, file), "utf8")))).toEqual([]);
});
