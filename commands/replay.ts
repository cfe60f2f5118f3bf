import { messageOf } from "../adapters/failure.ts";
import { junitReport } from "../adapters/replay/junit.ts";
import type { ScriptResult } from "../adapters/replay/result.ts";
import { findScripts } from "../adapters/replay/script.ts";
import { writeAtomically } from "../adapters/text-file.ts";
import { runScript } from "../recorder/replay/run-script.ts";
import { print, printJson, warn } from "./output/terminal.ts";

const LABELS = { passed: "ok     ", failed: "FAILED ", invalid: "INVALID" };

/** Runs each script and reports it. The exit code is 1 if an expectation failed, and 2 if a script is invalid. */
export async function run(
  scripts: string[],
  options: { junit?: string; html?: string; json?: boolean; keep?: boolean },
): Promise<void> {
  const results: ScriptResult[] = [];
  const pages = new Set<string>();
  for (const file of findScripts(scripts)) {
    const result = await runScript(file, { keep: options.keep }, async (scratch, result) => {
      if (options.html === undefined || result.status !== "failed") return result;
      const { writeFailurePage } = await import("../recorder/inspect/failure-page.ts");
      // The other scripts still run, and this one still fails, if its page cannot be written.
      const page = await writeFailurePage(options.html, scratch, result, pages)
        .catch((error) => warn(`no page for ${file}: ${messageOf(error)}`));
      return page ? { ...result, page } : result;
    });
    results.push(result);
    if (!options.json) print(describe(result));
  }
  const count = (status: string) => results.filter((result) => result.status === status).length;
  const totals = Object.keys(LABELS).filter(count).map((status) => `${count(status)} ${status}`);
  if (options.json) printJson({ scripts: results });
  else print(["", totals.join(", ")]);
  if (options.junit) writeAtomically(options.junit, junitReport(results), 0o644);
  process.exitCode = count("invalid") ? 2 : count("failed") ? 1 : 0;
}

function describe({ script, status, failure, scratch, page }: ScriptResult): string {
  const details = [
    ...(failure ? `${failure.file}:${failure.line}: ${failure.message}`.split("\n") : []),
    ...(page ? [`wrote ${page}`] : []),
    ...(scratch ? [`kept ${scratch}`] : []),
  ];
  // A script's text must not drive the terminal.
  return [`${LABELS[status]} ${script}`, ...details.map((line) => `        ${line}`)]
    .map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n");
}
