/** Compiles the executable. */
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildPage } from "../adapters/inspector/build-page.ts";
import { precompiledSchemas } from "./precompiled-schemas.ts";

/** The order in which hooks enter their functions, so that those lie together. `npm run order` records it anew. */
export const ORDER_FOLDER: string = join(import.meta.dirname!, "order");

export interface CompileOptions {
  outfile: string;
  /** Portable bytecode instead of this machine's code. */
  bytecode?: boolean;
  /** For another platform, which needs `bytecode`: Bun's name for it, and Bun's executable for it. */
  cross?: { target: Bun.Build.CompileTarget; executablePath: string };
  /** The executable writes an order file when it runs. */
  recordsOrder?: boolean;
}

/** Loading jsonc-parser fills tables that only its formatter reads. Marked as pure, they are left out with it. */
const withoutFormatterTables: Bun.BunPlugin = {
  name: "without jsonc-parser's formatter tables",
  setup(build) {
    build.onLoad({ filter: /jsonc-parser\/.*string-intern\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("new Array(", "/* @__PURE__ */ new Array("),
    }));
  },
};

/** Builds the program. Throws with the compiler's messages where it does not compile or type-check. */
export async function compile({ outfile, bytecode, cross, recordsOrder }: CompileOptions): Promise<void> {
  const draft = `${outfile}.${process.pid}.tmp`;
  const order = readdirSync(ORDER_FOLDER).sort().map((name) => join(ORDER_FOLDER, name));
  const machineCode = recordsOrder ? { aot: true, aotRecordOrder: true } : { aot: true, aotOrder: order };
  const experimental = { trim: true, ...bytecode ? {} : machineCode };
  mkdirSync(dirname(outfile), { recursive: true });
  await Bun.build({
    entrypoints: ["main.ts"],
    format: "esm",
    minify: true,
    // Split into chunks, a hook loads only its own part of the bytecode.
    ...bytecode ? { bytecode, splitting: true } : {},
    // XState's ES modules, from which what is unused can be left out.
    conditions: ["module"],
    define: { INSPECTOR_PAGE: JSON.stringify(buildPage()) },
    plugins: [withoutFormatterTables, precompiledSchemas],
    // With the autoloads on, a hook would run the `bunfig.toml` preload of whatever repository it was started in.
    compile: { outfile: draft, autoloadBunfig: false, autoloadDotenv: false, ...cross, ...experimental },
  });
  installExecutable(draft, outfile);
  rmSync(draft);
}

/**
 * Copies an executable in one write. The compiler's many small writes leave it in Linux's page cache in small pages,
 * from which it starts a fifth slower.
 */
export function installExecutable(from: string, to: string): void {
  writeFileSync(`${to}.new`, readFileSync(from), { mode: 0o755 });
  renameSync(`${to}.new`, to);
}
