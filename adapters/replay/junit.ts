import type { ScriptResult } from "./result.ts";

/** A JUnit XML report with one test case per script. A bad script is an error, an unmet expectation a failure. */
export function junitReport(results: ScriptResult[]): string {
  const count = (status: ScriptResult["status"]) => results.filter((result) => result.status === status).length;
  const totals = attributes({
    name: "turnbook replay",
    tests: results.length,
    failures: count("failed"),
    errors: count("invalid"),
    time: results.reduce((sum, result) => sum + result.duration_ms, 0) / 1000,
  });
  return [
    `<?xml version="1.0" encoding="UTF-8"?>`,
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...results.map(testCase),
    `  </testsuite>`,
    `</testsuites>\n`,
  ].join("\n");
}

function testCase({ script, about, status, duration_ms, failure }: ScriptResult): string {
  const head = attributes({ name: about ?? script, classname: script, file: script, time: duration_ms / 1000 });
  if (!failure) return `    <testcase ${head}/>`;
  const tag = status === "invalid" ? "error" : "failure";
  const text = `${failure.file}:${failure.line}: ${failure.message}`;
  const detail = `<${tag} ${attributes({ message: text.split("\n")[0]! })}>${escaped(text)}</${tag}>`;
  return `    <testcase ${head}>\n      ${detail}\n    </testcase>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values).map(([name, value]) => `${name}="${escaped(String(value))}"`).join(" ");
}

/** XML 1.0 has no way to write most control characters, even as references. */
function escaped(text: string): string {
  return text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd").replace(
    /[&<>"]/g,
    (mark) => `&#${mark.charCodeAt(0)};`,
  );
}
