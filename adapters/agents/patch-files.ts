/** Reads the `*** Begin Patch` format that OpenAI's models edit files with, in whichever agent they run. */
import type { Edit } from "./facts.ts";
import { writtenLines } from "./payload.ts";

const HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/;

/** The files that a patch adds, changes, deletes or moves (under both names), each once, with the lines that it adds. */
export function patchEdits(patch: string): Edit[] {
  const added = new Map<string, string[]>();
  let current: string[] | undefined;
  for (const line of patch.split("\n")) {
    const path = line.trimEnd().match(HEADER)?.[1]?.trim();
    if (path) added.set(path, current = added.get(path) ?? []);
    else if (line.startsWith("+")) current?.push(line.slice(1));
  }
  return [...added].map(([path, lines]) => ({ path, wrote: writtenLines(lines.join("\n")) }));
}

/** The patch without the files' contents. It names the same files. */
export function patchHeaders(patch: string): string {
  return patch.split("\n").filter((line) => line.startsWith("*** ")).join("\n");
}

/** The text that one file's hunks add. */
export function addedLines(hunks: string): string {
  return hunks.split("\n").filter((line) => line.startsWith("+")).map((line) => line.slice(1)).join("\n");
}
