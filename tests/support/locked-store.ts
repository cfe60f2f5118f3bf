import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/** Runs `work` while another connection holds the store's write lock. */
export function whileLocked(sandbox, work) {
  const database = new DatabaseSync(join(sandbox.repo, ".git/turnbook/ledger.db"));
  database.exec("BEGIN IMMEDIATE");
  work();
  database.close();
}
