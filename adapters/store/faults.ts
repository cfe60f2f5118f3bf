/** The log of what went wrong in hooks, which must stay silent. `status` and `doctor` show it. */
import { appendFileSync, renameSync, rmSync, statSync } from "node:fs";
import { parseJson } from "../json-text.ts";
import { redactFault } from "../redaction/fault.ts";
import { readText } from "../text-file.ts";
import { type Fault, faultSchema } from "./fault-schemas.ts";
import type { StorePaths } from "./paths.ts";
import { sideFolders, writeBesideStore } from "./side-files.ts";

const MAX_LOG_BYTES = 256 << 10;

function logsIn(folder: string): [older: string, current: string] {
  return [`${folder}/faults.1.jsonl`, `${folder}/faults.jsonl`];
}

/** Notes a fault. It never throws. */
export function logFault(paths: StorePaths, source: string, message: string): void {
  const fault: Fault = {
    at: Date.now(),
    source: source.slice(0, 80),
    message: redactFault(paths, message).slice(0, 500),
  };
  writeBesideStore(paths, (folder) => {
    const [older, current] = logsIn(folder);
    appendFileSync(current, `${JSON.stringify(fault)}\n`, { mode: 0o600 });
    if (statSync(current).size > MAX_LOG_BYTES) renameSync(current, older);
  });
}

/** The logged faults, oldest first. */
export function readFaults(paths: StorePaths): Fault[] {
  const lines = sideFolders(paths).flatMap(logsIn).flatMap((log) => readText(log)?.split("\n") ?? []);
  return lines.flatMap((line) => faultSchema.safeParse(parseJson(line)).data ?? []).sort((a, b) => a.at - b.at);
}

export function clearFaults(paths: StorePaths): void {
  for (const log of sideFolders(paths).flatMap(logsIn)) rmSync(log, { force: true });
}
