import { DatabaseSync } from "node:sqlite";
import { Failure } from "../failure.ts";
import type { StorePaths } from "./paths.ts";

const PATIENCE_MS = 15 * 60_000;

/** Waits until no other sync or prune runs, and keeps them out. SQLite's lock goes with the process, however that ends. */
export function lockUpkeep({ upkeepLock }: StorePaths, onWait?: () => void): Disposable {
  const database = new DatabaseSync(upkeepLock);
  for (const patience of [0, PATIENCE_MS]) {
    try {
      database.exec(`PRAGMA busy_timeout = ${patience}; BEGIN EXCLUSIVE`);
      return { [Symbol.dispose]: () => database.close() };
    } catch {
      if (patience === 0) onWait?.();
    }
  }
  database.close();
  throw new Failure(`another sync or prune holds ${upkeepLock}; try again when it has ended`);
}
