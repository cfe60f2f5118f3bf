/** What agents' benchmark turns are made of. */
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";

/** A hundred lines of source that differ from every earlier call's. */
export function freshSource(): string {
  const tag = randomUUID().slice(0, 8);
  return Array.from({ length: 100 }, (_, line) => `export const value${line} = compute(${line}, "${tag}");\n`).join("");
}

/** Appends rows to a JSONL file, which need not exist. */
export function appendRows(file: string, rows: object[]): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
