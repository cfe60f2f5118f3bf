/**
 * Runs zod's compiler during the build, since making schemas costs a hook a tenth of its time. A module that does not
 * import zod itself gets, for each export of a `*schemas.ts` file, a parser that has only `safeParse`.
 */
import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";

const ZOD_UTIL = fileURLToPath(new URL("util.js", import.meta.resolve("zod/v4/core")));

export const precompiledSchemas: Bun.BunPlugin = {
  name: "precompiled schemas",
  setup(build) {
    build.onResolve({ filter: /^\..*schemas\.ts$/ }, ({ path, importer }) => {
      if (/^import \* as z from "zod/m.test(readFileSync(importer, "utf8"))) return undefined;
      // Order files name each module by this path.
      return { path: relative("", resolve(dirname(importer), path)), namespace: "precompiled" };
    });
    // The executable keeps the text of a `require`, so that must not name the folder where it was built.
    build.onResolve(
      { filter: /^original-schemas$/ },
      ({ importer }) => ({ path: resolve(importer), namespace: "file" }),
    );
    build.onLoad(
      { filter: /./, namespace: "precompiled" },
      async ({ path }) => ({ contents: await parsersOf(resolve(path), "original-schemas"), loader: "js" }),
    );
  },
};

/** The source of a file's stand-in. It loads the file, as `specifier`, only to say why a value is invalid. */
export async function parsersOf(file: string, specifier = file): Promise<string> {
  const schemas = Object.entries(await import(file) as Record<string, z.ZodMiniType>);
  const parsers = schemas.map(([name, schema]) =>
    `export const ${name} = /* @__PURE__ */ parser("${name}", ${sourceOf(schema, `${file}: ${name}`)});`
  );
  return `import { codePointLength, isPlainObject } from ${JSON.stringify(ZOD_UTIL)};
    const INVALID = {};
    const parser = (name, parse) => ({
      safeParse(input, options) {
        const data = parse(input);
        if (data !== INVALID) return { success: true, data };
        return {
          success: false,
          get error() { return require(${JSON.stringify(specifier)})[name].safeParse(input, options).error; },
        };
      },
    });
    ${parsers.join("\n")}`;
}

/** zod hands its code, and the values that the code needs, only to `new Function`. So that is listened to. */
function sourceOf(schema: z.ZodMiniType, what: string): string {
  const realFunction = globalThis.Function;
  let made = { words: [] as string[], values: [] as unknown[] };
  globalThis.Function = function (...words: string[]) {
    return (...values: unknown[]) => made = { words, values };
  } as unknown as FunctionConstructor;
  try {
    z.core.compileFn(schema);
  } finally {
    globalThis.Function = realFunction;
  }
  const { words, values } = made;
  const literals = values.map((value, index) => literalOf(value, values.slice(index + 1), what));
  return `/* @__PURE__ */ ((${words.slice(0, -1)}) => { ${words.at(-1)} })(${literals})`;
}

/** Anything but the kinds of value below fails the build: a callback has no source that could stand alone. */
function literalOf(value: unknown, later: unknown[], what: string): string {
  if (value === z.INVALID) return "INVALID";
  if (value instanceof RegExp) return String(value);
  if (value instanceof Set) return `new Set(${JSON.stringify([...value])})`;
  if (value === z.util.isPlainObject) return "isPlainObject";
  if (value === Object.prototype.propertyIsEnumerable) return "Object.prototype.propertyIsEnumerable";
  if (value === z.util.codePointLength) return "codePointLength";
  // A `catch` is given its inner schema, its fallback, and a function that tries the first again before it takes the second.
  if (isFallback(value)) return `() => (${JSON.stringify(value())})`;
  if (value instanceof z.ZodMiniType && isFallback(later[0])) return "null";
  if (typeof value === "function" && value.name === "runtimeCatch") return "(_, fallback) => fallback()";
  throw new Error(`${what} cannot be compiled: use no refinement, transform or lazy schema in a *schemas.ts file`);
}

function isFallback(value: unknown): value is () => unknown {
  return typeof value === "function" && z.util.CONSTANT_CATCH in value;
}
