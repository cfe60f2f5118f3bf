import { DatabaseSync } from "node:sqlite";
import { databaseOf } from "./ledger-checks.ts";

/** Takes the store's write lock in another connection, and gives the function that releases it. */
export function lockStore(sandbox) {
  const database = new DatabaseSync(databaseOf(sandbox));
  database.exec("BEGIN IMMEDIATE");
  return () => database.close();
}

/** Runs `work` while another connection holds the store's write lock. */
export function whileLocked(sandbox, work) {
  const unlock = lockStore(sandbox);
  work();
  unlock();
}
