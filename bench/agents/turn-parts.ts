/** What agents' benchmark turns are made of. */
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Session {
  repo: string;
  home: string;
  id: string;
}

export const PROMPT = "Rename the values and keep the tests green.";

/** A fresh version of a source file of 100 lines, and the step that writes it. */
export function editedFile(repo: string): { path: string; content: string; write(): void } {
  const lines = Array.from({ length: 100 }, (_, line) => `export const value${line} = compute(${line}, "text");\n`);
  const [path, content] = [join(repo, "values.ts"), `${lines.join("")}// Last changed for ${randomUUID()}\n`];
  return { path, content, write: () => writeFileSync(path, content) };
}

/** Appends rows to a JSONL file. */
export function appendRows(file: string, ...rows: object[]): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
