import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parsersOf } from "../../scripts/precompiled-schemas.ts";
import { seeded } from "../support/random.ts";

const ROOT = resolve(import.meta.dirname, "../..");
const FILES = [...new Bun.Glob("{adapters,recorder,commands}/**/*schemas.ts").scanSync(ROOT)].sort();
const scratch = mkdtempSync(join(tmpdir(), "turnbook-schemas-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const ODD =
  '[null, true, 0, -1, 1.5, 1e300, 1e999, "", "../a", [], [null], {}, {"__proto__": {"a": 1}}, {"constructor": 1}]';

/** A value of the schema's shape, each part of which is something else with this chance. */
function sample({ def }, random, chance) {
  if (random.chance(chance)) return random.pick([undefined, "😀".repeat(150), "a".repeat(201), ...JSON.parse(ODD)]);
  const of = (schema) => sample(schema, random, chance);
  const some = (make) => Array.from({ length: random.below(3) }, (_, index) => make(index));
  const fields = () => Object.entries(def.shape).map(([name, field]) => [name, of(field)]);
  const extra = () => random.chance(chance * 4) ? [["other", 1]] : [];
  return {
    object: () =>
      Object.fromEntries([...fields(), ...extra()].filter(([, value]) => value !== undefined || random.chance(0.2))),
    record: () => Object.fromEntries(some((index) => [`key${index}`, of(def.valueType)])),
    array: () => some(() => of(def.element)),
    tuple: () => def.items.map(of),
    union: () => of(random.pick(def.options)),
    optional: () => random.chance(0.2) ? undefined : of(def.innerType),
    nullable: () => random.chance(0.2) ? null : of(def.innerType),
    catch: () => of(def.innerType),
    literal: () => def.values[0],
    enum: () => random.pick(Object.values(def.entries)),
    string: () => "text",
    number: () => 1 + random.below(1000),
    boolean: () => random.chance(0.5),
    null: () => null,
    unknown: () => random.pick(JSON.parse(ODD)),
  }[def.type]();
}

async function compiled(file) {
  const module = join(scratch, `${file.replaceAll("/", "-")}.js`);
  writeFileSync(module, await parsersOf(file));
  return import(module);
}

test.each(FILES)("the parsers that are built from %s answer as zod does", async (name) => {
  const file = join(ROOT, name);
  const parsers = await compiled(file);
  const random = seeded(7);
  for (const [name, schema] of Object.entries(await import(file))) {
    const verdicts = new Set();
    for (let round = 0; round < 400; round++) {
      const input = sample(schema, random, random.pick([0, 0.03, 0.15]));
      // As text, since the order of keys goes into kept lines and their digests.
      const told = ({ success, data, error }) => ({
        name,
        success,
        data,
        text: JSON.stringify(data),
        why: error?.issues,
      });
      const expected = told(schema.safeParse(input));
      expect(told(parsers[name].safeParse(input))).toStrictEqual(expected);
      verdicts.add(expected.success);
    }
    expect([...verdicts].sort()).toEqual([false, true]);
  }
});

test("a schema with a callback fails the build, and is named", async () => {
  const file = join(scratch, "refined-schemas.ts");
  const zod = JSON.stringify(Bun.resolveSync("zod/mini", ROOT));
  writeFileSync(file, `import * as z from ${zod}; export const even = z.number().check(z.refine((n) => n % 2 === 0));`);
  await expect(parsersOf(file)).rejects.toThrow("refined-schemas.ts: even cannot be compiled");
});
