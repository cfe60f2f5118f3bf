/** Reads the SQLite databases that agents keep, over one connection to each. */
import { existsSync } from "node:fs";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { Failure, messageOf } from "../failure.ts";

const connections = new Map<string, { database: DatabaseSync; statements: Map<string, StatementSync> }>();

/** A missing database has no rows. Other errors become a `Failure`, so that none is taken for a fault of our own store. */
export function query<Row>(file: string, patienceMs: number, sql: string, values: SQLInputValue[] = []): Row[] {
  try {
    if (!connections.has(file)) {
      if (!existsSync(file)) return [];
      const database = new DatabaseSync(file, { readOnly: true });
      database.exec(`PRAGMA busy_timeout = ${patienceMs}`);
      connections.set(file, { database, statements: new Map() });
    }
    const { database, statements } = connections.get(file)!;
    if (!statements.has(sql)) statements.set(sql, database.prepare(sql));
    return statements.get(sql)!.all(...values) as Row[];
  } catch (error) {
    throw new Failure(`cannot read ${file}: ${messageOf(error)}`);
  }
}
