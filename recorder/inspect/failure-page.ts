import { basename, extname, join } from "node:path";
import { inspectorDocument } from "../../adapters/inspector/document.ts";
import type { ScriptResult } from "../../adapters/replay/result.ts";
import type { Scratch } from "../../adapters/replay/scratch.ts";
import { writeAtomically } from "../../adapters/text-file.ts";
import { scriptSnapshot } from "./snapshot.ts";

/**
 * Writes the page of a failed script into a folder, named after the script, and gives its path. `taken` holds the
 * pages of this run, since scripts in different folders often share a name.
 */
export async function writeFailurePage(
  folder: string,
  scratch: Scratch,
  result: ScriptResult,
  taken: Set<string>,
): Promise<string> {
  const stem = join(folder, basename(result.script, extname(result.script)));
  let page = `${stem}.html`;
  for (let copy = 2; taken.has(page); copy++) page = `${stem}-${copy}.html`;
  taken.add(page);
  const { html } = await inspectorDocument(await scriptSnapshot(scratch, result));
  writeAtomically(page, html, 0o644);
  return page;
}
