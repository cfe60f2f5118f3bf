/**
 * Builds `dist/turnbook` for this machine. `--bytecode` gives the portable form that other platforms get, and any
 * further arguments go to `bun build`.
 */
import { spawnSync } from "node:child_process";
import { buildPage } from "../adapters/inspector/build-page.ts";

const given = process.argv.slice(2);

const flags = [
  "--compile",
  "--minify",
  "--trim",
  // With the autoloads on, a hook would run the `bunfig.toml` preload of whatever repository it was started in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  `--define=INSPECTOR_PAGE=${JSON.stringify(buildPage())}`,
  // Split into chunks, a hook loads only its own part of the bytecode.
  ...given.includes("--bytecode") ? ["--format=esm", "--splitting"] : ["--aot"],
  ...given.some((flag) => flag.startsWith("--outfile")) ? [] : ["--outfile=dist/turnbook"],
  ...given,
];

// The compiler remarks on every pattern that is built at run time, so its output is shown only when it fails.
const { status, stdout, stderr } = spawnSync(process.execPath, ["build", ...flags, "main.ts"], { encoding: "utf8" });
if (status !== 0) process.stderr.write(stdout + stderr);
process.exit(status ?? 1);
