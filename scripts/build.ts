/** Builds `dist/turnbook` for this machine. `--bytecode` gives the portable form that other platforms get. */
import { spawnSync } from "node:child_process";
import { buildPage } from "../adapters/inspector/build-page.ts";

const form = process.argv.includes("--bytecode") ? ["--bytecode", "--format=esm"] : ["--aot"];

// With the autoloads on, a hook would run the `bunfig.toml` preload of whatever repository it was started in.
const flags = ["--compile", "--minify", "--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig", ...form];

flags.push("--define", `INSPECTOR_PAGE=${JSON.stringify(buildPage())}`);

const build = spawnSync(process.execPath, ["build", ...flags, "main.ts", "--outfile", "dist/turnbook"], {
  stdio: ["ignore", process.stderr, "inherit"],
});
process.exit(build.status ?? 1);
