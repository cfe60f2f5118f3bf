/** Files that must be written just when the store cannot be. */
import { existsSync, mkdirSync } from "node:fs";
import type { StorePaths } from "./paths.ts";

/** The folders that may hold side files. */
export function sideFolders(paths: StorePaths): string[] {
  return [paths.folder, paths.overflow];
}

/** Writes beside the store, or under the user's folder when the store's is read-only or gone. False if neither works. */
export function writeBesideStore(paths: StorePaths, write: (folder: string) => void): boolean {
  return sideFolders(paths).some((folder) => {
    try {
      if (folder === paths.overflow) mkdirSync(folder, { recursive: true, mode: 0o700 });
      else if (!existsSync(folder)) return false;
      write(folder);
      return true;
    } catch {
      return false;
    }
  });
}
