/** Tells a damaged store from one that is only out of reach, and replaces it. */
import { renameSync, rmSync } from "node:fs";
import { messageOf, unlessMissing } from "../failure.ts";
import type { StorePaths } from "./paths.ts";
import { isDamage, Store, StoreNewer } from "./store.ts";

/** The endings of the files that make up one database. */
const PARTS = ["", "-wal", "-shm"];

const PATIENCE_MS = 1000;

/** What is wrong with the store's pages, or null where nothing is known to be. It reads all of them. */
export function damageIn(store: Store): string | null {
  try {
    const verdict = store.column<string>("PRAGMA integrity_check(1)")[0]!;
    return verdict === "ok" ? null : verdict.split("\n").at(-1)!;
  } catch (error) {
    return isDamage(error) ? messageOf(error) : null;
  }
}

/** How the store stands. A missing one is damaged; one that is locked, read-only or on a full disk is not. */
export function conditionOf(paths: StorePaths): "damaged" | "newer" | "sound" {
  try {
    const store = new Store(paths, PATIENCE_MS);
    const damage = damageIn(store);
    store.close(Infinity);
    return damage ? "damaged" : "sound";
  } catch (error) {
    return isDamage(error) ? "damaged" : error instanceof StoreNewer ? "newer" : "sound";
  }
}

/** Deletes a database with its log. */
export function removeDatabase(file: string): void {
  for (const part of PARTS) rmSync(file + part, { force: true });
}

/** Puts a closed store in the place of the damaged one. Gives where that is kept, or null where there was none. */
export function replaceStore({ database, folder }: StorePaths, replacement: string): string | null {
  const kept = `${folder}/ledger.damaged-${new Date().toISOString().replace(/\W/g, "")}.db`;
  const moved = PARTS.filter((part) => unlessMissing(() => renameSync(database + part, kept + part)) !== null);
  renameSync(replacement, database);
  return moved.includes("") ? kept : null;
}
