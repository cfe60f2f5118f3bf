/** Hooks that could not be stored when they ran. The next reader applies them. */
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { parseJson } from "../json-text.ts";
import { readText, writeAtomically } from "../text-file.ts";
import type { StorePaths } from "./paths.ts";
import { sideFolders, writeBesideStore } from "./side-files.ts";

export interface Spooled<Item> {
  /** Unique, and sorts by time. */
  name: string;
  file: string;
  /** Undefined where the file is damaged or was just taken by another reader. */
  item: Item | undefined;
}

/** Keeps an item for later. False when it could be written nowhere. */
export function spool(paths: StorePaths, item: object): boolean {
  return writeBesideStore(paths, (folder) => {
    // After whatever waits already, even if the clock has gone back since.
    const last = parseInt(spooledFiles(paths).at(-1)?.name ?? "") || 0;
    const order = Math.max(Math.round(performance.timeOrigin * 1000), last + 1);
    const name = `${String(order).padStart(16, "0")}-${process.pid}.json`;
    mkdirSync(`${folder}/spool`, { recursive: true, mode: 0o700 });
    writeAtomically(`${folder}/spool/${name}`, JSON.stringify(item));
  });
}

/** What waits, oldest first. */
export function readSpool<Item>(paths: StorePaths): Spooled<Item>[] {
  return spooledFiles(paths)
    .map((entry) => ({ ...entry, item: parseJson(readText(entry.file) ?? "") as Item | undefined }));
}

function spooledFiles(paths: StorePaths): Omit<Spooled<unknown>, "item">[] {
  return sideFolders(paths).map((folder) => `${folder}/spool`).filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => ({ name, file: `${folder}/${name}` })))
    .filter(({ name }) => name.endsWith(".json"))
    .sort((a, b) => a.name < b.name ? -1 : 1);
}

export function removeSpooled({ file }: Spooled<unknown>): void {
  rmSync(file, { force: true });
}
