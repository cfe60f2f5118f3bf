import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { writeTrees } from "../../adapters/checkpoints/archive.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { MIGRATIONS } from "../../adapters/store/schema.ts";
import { trySpawn } from "../support/budget.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { forgeCheckpoint } from "../support/forged-checkpoints.ts";
import { databaseOf, expectSound } from "../support/ledger-checks.ts";
import { whileLocked } from "../support/locked-store.ts";
import { whileReadOnly } from "../support/read-only-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import { addRemote, pushQuietly, refOf } from "../support/team.ts";

const VERSIONS = MIGRATIONS.map((_, index) => index + 1);

const fixture = (version, name) => join(import.meta.dirname, `../../fixtures/format-${version}`, name);

const COMMANDS = [
  ["status"],
  ["sessions"],
  ["explain"],
  ["log"],
  ["usage"],
  ["budget"],
  ["search", "Add"],
  ["blame", "a.txt"],
  ["doctor"],
  ["doctor", "--fix"],
  ["enable", "--agent", "claude-code"],
  ["sync", "--remote", "origin"],
  ["prune", "--older-than", "0d"],
];

function recorded() {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("Add a", "a.txt");
  sandbox.commit("Add a");
  addRemote(sandbox);
  pushQuietly(sandbox);
  return { sandbox, session };
}

test("a store from a newer version is left byte for byte, and commands say why", () => {
  const { sandbox, session } = recorded();
  const file = databaseOf(sandbox);
  // The newer version's last change is still in the log, which closing the store would fold in.
  const [writer, reader] = [new DatabaseSync(file), new DatabaseSync(file, { readOnly: true })];
  writer.exec("PRAGMA user_version = 999");
  reader.exec("PRAGMA user_version");
  writer.close();
  reader.close();
  const bytes = () => [file, `${file}-wal`].map((part) => readFileSync(part).toString("base64")).join();
  const before = bytes();

  session.turn("Add b", "b.txt");
  sandbox.commit("Add b");
  const silent = COMMANDS.filter((args) => {
    const { stdout, stderr } = sandbox.run(BINARY, args);
    return !(stdout + stderr).includes("newer version of Turnbook");
  });
  expect(silent).toEqual([]);
  sandbox.turnbook(["disable"]);
  expect(bytes() === before).toBe(true);
});

test("a checkpoint from a newer version is left as it is by late calls, an amend, every command and a rebuild", () => {
  const { sandbox, session } = recorded();
  const id = forgeCheckpoint(sandbox, "HEAD", {
    "metadata.json": (text) => text.replace('"format_version": 1', '"format_version": 2'),
  });
  const before = sandbox.archive(["rev-parse", refOf(id)]);
  session.call(5, 5).hook("SessionEnd");
  sandbox.git(["commit", "-q", "--amend", "-m", "Reworded"]);
  for (const args of COMMANDS) expect(sandbox.run(BINARY, args).status).not.toBe(2);
  expect(sandbox.run(BINARY, ["explain", id]).stderr).toContain("newer version of Turnbook");
  rmSync(databaseOf(sandbox));
  expect(sandbox.turnbook(["doctor", "--fix"])).toContain("newer version of Turnbook");
  expect(sandbox.archive(["rev-parse", refOf(id)])).toBe(before);
});

/** A repository with the checkpoint of this version's fixture, and its id. */
function withCheckpoint(version = 1) {
  const sandbox = new Sandbox();
  const folder = fixture(version, "checkpoint");
  const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  const tree = new Map(files.map((path) => [path, { content: [readFileSync(join(folder, path))] }]));
  const id = JSON.parse(tree.get("metadata.json").content[0]).checkpoint_id;
  writeTrees(storePaths(join(sandbox.repo, ".git")), new Map([[id, tree]]));
  return { sandbox, id };
}

test("a version 1 checkpoint opens whole", () => {
  const { sandbox, id } = withCheckpoint();
  expect(sandbox.explain(id)).toMatchObject([{
    files_touched: ["a.txt"],
    token_usage: { input_tokens: 350, output_tokens: 35, api_call_count: 3 },
    sessions: [{
      session_id: "session-1",
      prompts: ["Add a"],
      tasks: [{ task_id: "task1", task_description: "Write a", token_usage: { input_tokens: 50 } }],
      refusals: [{ reason: "spawn_limit" }],
    }],
  }]);
  expect(sandbox.turnbook(["explain", id, "--transcript"]).match(/Working\./g)).toHaveLength(3);
});

/** A repository with its store too. */
function withStore(version = 1) {
  const { sandbox, id } = withCheckpoint(version);
  for (const part of ["", "-wal", "-shm"]) rmSync(databaseOf(sandbox) + part, { force: true });
  const database = new DatabaseSync(databaseOf(sandbox));
  database.exec(readFileSync(fixture(version, "ledger.sql"), "utf8").replaceAll("/example", sandbox.base));
  database.exec("PRAGMA journal_mode = WAL");
  database.close();
  sandbox.write("b.txt", "Add b\n");
  return { sandbox, id };
}

test.each(VERSIONS)(
  "a version %d store opens whole, and its uncommitted work reaches the next checkpoint",
  (version) => {
    const { sandbox, id } = withStore(version);
    expect(sandbox.turnbook(["doctor", "--fix"])).not.toContain("rebuilt");
    expect(sandbox.sessions()).toMatchObject([{
      session_id: "session-1",
      turn_count: 2,
      files_touched: ["a.txt", "b.txt"],
      total_token_usage: { input_tokens: 650, output_tokens: 65 },
      tasks: [{ task_id: "task1", state: "finished" }],
      checkpoints: [id],
    }]);
    sandbox.commit("Add b");
    expect(sandbox.explain()).toMatchObject([{
      token_usage: { input_tokens: 300 },
      sessions: [{ prompts: ["Add b"] }],
    }]);
    new ClaudeSession(sandbox).turn("Add c", "c.txt");
    expect(sandbox.faults()).toEqual([]);
  },
);

test("a hook upgrades a version 1 store, whose subagents' tokens still count against the budget", () => {
  const { sandbox } = withStore();
  sandbox.write(".turnbook.json", '{ "budget": { "max_total_tokens": 55 } }');
  const session = new ClaudeSession(sandbox, { id: "session-1" }).prompt("Go on");
  expect(trySpawn(session)).toBe("shared_budget_tokens");
  expect(sandbox.json(["budget"]).sessions).toMatchObject([{ tokens: 55 }]);
  expect(sandbox.faults()).toEqual([]);
  expectSound(sandbox);
});

test("a version 1 store that is locked says so, and is upgraded later with the hooks that waited", () => {
  const { sandbox } = withStore();
  whileLocked(sandbox, () => new ClaudeSession(sandbox, { id: "session-2" }).prompt("Go on"));
  expect(JSON.stringify(sandbox.faults())).toContain("cannot upgrade");
  expect(sandbox.sessions()).toMatchObject([
    { session_id: "session-2", turn_count: 1 },
    { session_id: "session-1", total_token_usage: { input_tokens: 650 } },
  ]);
});

test("a read-only version 1 store is shown whole and left as it is, and its hooks wait", () => {
  const { sandbox } = withStore();
  const before = readFileSync(databaseOf(sandbox));
  const prompt = JSON.stringify(new ClaudeSession(sandbox, { id: "session-2" }).payload({ prompt: "Go on" }));
  whileReadOnly(sandbox, (run) => {
    run(["hook", "claude-code", "UserPromptSubmit"], prompt);
    const { stdout } = run(["sessions", "--json"]);
    expect(JSON.parse(stdout).sessions)
      .toMatchObject([{ session_id: "session-1", total_token_usage: { input_tokens: 650 } }]);
  });
  expect(readFileSync(databaseOf(sandbox)).equals(before)).toBe(true);
  expect(sandbox.sessions()).toMatchObject([{ session_id: "session-2", turn_count: 1 }, { session_id: "session-1" }]);
});
