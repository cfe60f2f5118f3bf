import { type Check, diagnose, repair } from "../recorder/installation/doctor.ts";
import { currentRepository } from "../recorder/records.ts";
import type { JsonOption } from "./options.ts";
import { table } from "./output/table.ts";
import { oneLine, paint, print, printJson, type Style } from "./output/terminal.ts";

const COLOURS: Record<Check["level"], Style> = { ok: "green", warning: "yellow", problem: "red" };

/** `doctor [--fix]`. It exits 1 when a problem remains. */
export async function run({ fix, json }: JsonOption & { fix?: boolean }): Promise<void> {
  const repository = currentRepository();
  const checks = [...fix ? await repair(repository) : [], ...await diagnose(repository)];
  const ok = checks.every(({ level }) => level !== "problem");
  if (json) printJson({ ok, checks });
  else print(table(checks.map(row)));
  if (!ok) process.exitCode = 1;
}

function row({ level, subject, message }: Check): string[] {
  return [paint(COLOURS[level], level), subject, oneLine(message)];
}
