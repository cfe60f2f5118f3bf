import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Chart } from "./chart-layout.ts";

/** The parts of the page that depend only on Turnbook's source, so that the executable needs no bundler or layout. */
export interface BuiltPage {
  script: string;
  style: string;
  chart: Chart;
}

/** A {@link BuiltPage} as JSON, made with the project's own Bun. It needs the source tree. */
export function buildPage(): string {
  // Run from the project, so that Bun reads no `bunfig.toml` or `.env` of the repository that is being inspected.
  const cwd = join(import.meta.dirname!, "../..");
  const bun = join(cwd, "node_modules/.bin/bun");
  return execFileSync(bun, ["scripts/inspector-page.ts"], { cwd, encoding: "utf8" });
}
