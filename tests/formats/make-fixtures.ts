/** `npm run fixtures:format` writes `fixtures/format-<store version>/`. Once released, those files never change. */
import { test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { MIGRATIONS } from "../../adapters/store/schema.ts";
import { trySpawn } from "../support/budget.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { databaseOf } from "../support/ledger-checks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { refOf } from "../support/team.ts";

const FOLDER = join(import.meta.dirname, `../../fixtures/format-${MIGRATIONS.length}`);

function dump(file) {
  const database = new DatabaseSync(file);
  const objects = database.prepare("SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL").all()
    .filter(({ name }) => !name.startsWith("sqlite_"));
  const rows = objects.filter(({ type }) => type === "table").flatMap(({ name }) => {
    const values = database.prepare("SELECT name FROM pragma_table_info(?)").all(name)
      .map((column) => `quote("${column.name}")`).join(" || ', ' || ");
    return database.prepare(`SELECT ${values} AS row FROM ${name}`).all()
      .map(({ row }) => `INSERT INTO ${name} VALUES (${row})`);
  });
  const version = `PRAGMA user_version = ${database.prepare("PRAGMA user_version").get().user_version}`;
  database.close();
  // Triggers come last, since the rows hold what they wrote.
  const { true: triggers, false: others } = Object.groupBy(objects, ({ type }) => type === "trigger");
  const sqlOf = ({ sql }) => sql;
  return [...others.map(sqlOf), ...rows, ...triggers.map(sqlOf), version].map((statement) => `${statement};\n`).join(
    "",
  );
}

// It is a test only because the sandbox cleans up through the test runner.
test("the fixtures are written", () => {
  const sandbox = new Sandbox();
  sandbox.turnbook(["budget", "set", "--max-spawns", "1"]);
  const session = new ClaudeSession(sandbox, { id: "session-1" }).prompt("Add a").call(100, 10);
  session.spawn("Write a", "task1").call(50, 5).write("a.txt", "a\n").stop();
  trySpawn(session);
  session.call(200, 20).stop();
  sandbox.commit("Add a");
  session.turn("Add b", "b.txt").hook("SessionEnd");
  const [{ checkpoint_id: id }] = sandbox.explain();

  rmSync(FOLDER, { recursive: true, force: true });
  const save = (path, text) => sandbox.write(join(FOLDER, path), text.replaceAll(sandbox.base, "/example"));
  save("ledger.sql", dump(databaseOf(sandbox)));
  for (const path of sandbox.archive(["ls-tree", "-r", "--name-only", refOf(id)]).split("\n")) {
    save(join("checkpoint", path), `${sandbox.checkpointFile(id, path)}\n`);
  }
});
