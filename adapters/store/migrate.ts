/** Brings a store's tables to this version. */
import { DatabaseSync } from "node:sqlite";
import { MIGRATIONS } from "./schema.ts";

/** Applies the migrations after this version. The caller holds a transaction. */
export function applyMigrations(database: DatabaseSync, from: number): void {
  for (const migration of MIGRATIONS.slice(from)) database.exec(migration);
  database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
}

/** Closes a read-only store of an earlier version, and gives a copy in memory that is up to date and as read-only. */
export function migratedCopy(original: DatabaseSync, version: number): DatabaseSync {
  const name = `file:/${Math.random()}?vfs=memdb`;
  const copy = new DatabaseSync(name);
  original.exec(`VACUUM INTO '${name}'`);
  applyMigrations(copy, version);
  copy.exec("PRAGMA query_only = ON");
  original.close();
  return copy;
}
