import { failureOf } from "../recorder/export/check.ts";
import { type ExportedScript, exportSession } from "../recorder/export/script.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { count } from "./output/figures.ts";
import { harmless, print, warn } from "./output/terminal.ts";

/** `export SESSION` */
export async function run(id: string, { json, check }: JsonOption & { check: boolean }): Promise<void> {
  const { script, cutTo, isSampled } = await exportSession(await openForReport(), id);
  const text = harmless((json ? [JSON.stringify(script)] : asYaml(script)).join("\n"));
  print(text);
  if (cutTo) warn(`texts were cut to ${count(cutTo)} characters, so that the script is small enough to replay`);
  if (isSampled) warn("the script expects no tokens, because sampled usage cannot be replayed");
  if (!check) return;
  if (process.stderr.isTTY) warn("replaying the script to check it; --no-check skips this");
  const failure = await failureOf(text);
  if (failure) warn(`replayed by this version, the script does not give what was recorded:\n${failure}`);
}

/** JSON is YAML too. With one line for each hook and transcript line, a person can cut the script down by hand. */
function asYaml({ about, actors, steps }: ExportedScript): string[] {
  const fields = (mapping: object) =>
    Object.entries(mapping).flatMap(([key, value]) =>
      Array.isArray(value)
        ? [`${key}:`, ...value.map((item) => `  - ${JSON.stringify(item)}`)]
        : `${key}: ${JSON.stringify(value)}`
    );
  return [
    "# Run it with `turnbook replay`. Known kinds of secret are redacted; prompts and code are not.",
    ...fields({ about }),
    "actors:",
    ...fields(actors).map((line) => `  ${line}`),
    "steps:",
    ...steps.flatMap((step) => fields(step).map((line, index) => (index === 0 ? "  - " : "    ") + line)),
  ];
}
