import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { applyMigrations, migratedCopy } from "./migrate.ts";
import type { StorePaths } from "./paths.ts";
import { MIGRATIONS } from "./schema.ts";

/** Whoever opens the store next reads the whole write-ahead log, so it is folded in at this size. */
const MAX_LOG_BYTES = 768 << 10;

/** The store is missing or is not one that this version may touch. */
export class StoreUnavailable extends Failure {}

/** The store's bytes are gone or wrong, so that only a rebuild helps. A locked, read-only or full one is not damaged. */
class StoreDamaged extends StoreUnavailable {}

/** The store is from a newer version. */
export class StoreNewer extends StoreUnavailable {}

const SQLITE = { readOnly: 8, corrupt: 11, cannotOpen: 14, notADatabase: 26 };

function sqliteCode(error: unknown): number {
  return error instanceof Error && "errcode" in error ? Number(error.errcode) & 0xff : 0;
}

/** Whether an error shows that the store is damaged. */
export function isDamage(error: unknown): boolean {
  return error instanceof StoreDamaged || [SQLITE.corrupt, SQLITE.notADatabase].includes(sqliteCode(error));
}

/** Whether an error comes from the store itself, so that the same work may succeed later. */
export function isStoreFault(error: unknown): boolean {
  return error instanceof StoreUnavailable || codeOf(error) === "ERR_SQLITE_ERROR";
}

/** An open SQLite store. The files beside this one hold its queries. */
export class Store {
  readonly #file: string;
  #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Opens an existing store. `patienceMs` is how long a write waits for another process's. */
  constructor(paths: StorePaths, patienceMs: number) {
    this.#file = paths.database;
    // SQLite would take an empty file for a new database, and delete the log beside it.
    const size = statSync(paths.database, { throwIfNoEntry: false })?.size;
    if (!size) {
      const fault = size === 0 ? "empty" : "missing";
      throw new StoreDamaged(`the store ${paths.database} is ${fault}; run \`turnbook doctor --fix\``);
    }
    try {
      this.#database = connect(paths.database, patienceMs);
    } catch (error) {
      throw openingFault(paths.database, error);
    }
    try {
      this.#migrate(paths);
    } catch (error) {
      this.close(Infinity);
      throw openingFault(paths.database, error);
    }
  }

  #migrate(paths: StorePaths): void {
    const version = () => this.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
    const found = version();
    if (found === MIGRATIONS.length) return;
    if (found > MIGRATIONS.length) {
      throw new StoreNewer(
        `${paths.database} is from a newer version of Turnbook and was left untouched; upgrade Turnbook`,
      );
    }
    if (found === 0) {
      throw new StoreDamaged(`${paths.database} is empty or not a store; run \`turnbook doctor --fix\``);
    }
    try {
      this.transaction(() => applyMigrations(this.#database, version()));
    } catch (error) {
      if (isDamage(error)) throw error;
      if (sqliteCode(error) === SQLITE.readOnly) {
        this.#database = migratedCopy(this.#database, found);
        return this.#statements.clear();
      }
      throw new StoreUnavailable(
        `cannot upgrade ${paths.database} for this version of Turnbook: ${messageOf(error)}; ` +
          "run `turnbook status` once it can be written",
      );
    }
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#statement(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#statement(sql).all(...values) as Row[];
  }

  /** The only column of every row. */
  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.#statement(sql).all(...values).map((row) => Object.values(row)[0] as Value);
  }

  /** Runs a statement and gives the number of rows that it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#statement(sql).run(...values).changes);
  }

  /** Runs `work` holding the write lock, which is what settles races. Nested, it is a savepoint. */
  transaction<T>(work: () => T): T {
    const nested = this.#database.isTransaction;
    this.#database.exec(nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
    try {
      const result = work();
      this.#database.exec(nested ? "RELEASE nested" : "COMMIT");
      return result;
    } catch (error) {
      if (this.#database.isTransaction) this.#database.exec(nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK");
      throw error;
    }
  }

  /**
   * Closes the store. The last connection to close copies the write-ahead log into the database and syncs both, which
   * would be a quarter of a hook's time. A read-only connection cannot, so one is made the last while the log is short.
   */
  close(maxLogBytes = MAX_LOG_BYTES): void {
    const logBytes = statSync(`${this.#file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    let last: DatabaseSync | undefined;
    try {
      if (logBytes > 0 && logBytes < maxLogBytes) {
        (last = new DatabaseSync(this.#file, { readOnly: true })).exec("PRAGMA user_version");
      }
    } catch {
      // Then the log is folded in now.
    }
    this.#database.close();
    last?.close();
  }

  #statement(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#database.prepare(sql));
    return statement;
  }
}

function connect(file: string, patienceMs: number): DatabaseSync {
  const database = new DatabaseSync(file);
  try {
    // Otherwise the pages that a savepoint may have to restore go to a file in the machine's temporary folder.
    database.exec(`PRAGMA busy_timeout = ${patienceMs}; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY`);
    return database;
  } catch (error) {
    database.close();
    if (![SQLITE.readOnly, SQLITE.cannotOpen].includes(sqliteCode(error)) || existsSync(`${file}-wal`)) throw error;
    // Reading needs a log, which a read-only folder cannot take. Without one the file alone holds everything.
    return new DatabaseSync(`file:${file.replace(/[%?#]/g, encodeURIComponent)}?immutable=1`, { readOnly: true });
  }
}

function openingFault(file: string, error: unknown): StoreUnavailable {
  if (error instanceof StoreUnavailable) return error;
  const cause = `cannot open ${file}: ${messageOf(error)}`;
  return isDamage(error)
    ? new StoreDamaged(`${cause}; run \`turnbook doctor --fix\``)
    : new StoreUnavailable(`${cause}; run \`turnbook doctor\``);
}

/** Creates an empty store unless there is one. It appears whole, since racing first opens of SQLite can fail. */
export function createStore(paths: StorePaths): void {
  mkdirSync(paths.folder, { recursive: true, mode: 0o700 });
  if (existsSync(paths.database)) return;
  for (const suffix of ["-wal", "-shm"]) rmSync(paths.database + suffix, { force: true });
  const draft = `${paths.database}.${process.pid}.tmp`;
  writeFileSync(draft, "", { mode: 0o600 });
  const database = new DatabaseSync(draft);
  database.exec("BEGIN");
  applyMigrations(database, 0);
  database.exec("COMMIT; PRAGMA journal_mode = WAL");
  database.close();
  renameSync(draft, paths.database);
}
