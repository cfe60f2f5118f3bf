import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { standing, trySpawn } from "../support/budget.ts";
import { capturesOf, playCapture, playToPlugin } from "../support/captures.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { archivedLines, databaseOf, expectSound } from "../support/ledger-checks.ts";
import { whileLocked } from "../support/locked-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import { everythingKept } from "../support/team.ts";

/** Two checkpoints, the first with a task and the second ending in a line that is redacted. */
function recorded() {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Add a").call(100, 10);
  session.spawn("Write a").call(50, 5).write("a.txt", "a\n").stop();
  session.call(200, 20).stop();
  sandbox.commit("Add a");
  session.turn("Add b", "b.txt").call(1, 1, { text: `Use ghp_${"a1B2c3".repeat(6)}` });
  sandbox.commit("Add b");
  return { sandbox, session };
}

function reports(sandbox) {
  const sessions = sandbox.sessions().map((session) => {
    const { session_id, turn_count, token_usage, total_token_usage, tasks, checkpoints, files_touched } = session;
    return { session_id, turn_count, token_usage, total_token_usage, tasks, checkpoints, files_touched };
  });
  return { sessions, explained: [sandbox.explain("HEAD~"), sandbox.explain()], usage: sandbox.json(["usage"]) };
}

/** Folds the log into the database, and gives the offset of a table's first page. */
function pageOf(file, table) {
  const database = new DatabaseSync(file);
  const { rootpage } = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = ?").get(table);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
  return (rootpage - 1) * 4096;
}

const DAMAGE = {
  "overwritten": (file) => {
    pageOf(file, "calls");
    writeFileSync(file, "garbage ".repeat(5000));
  },
  "cut short": (file) => truncateSync(file, pageOf(file, "calls")),
  "emptied": (file) => truncateSync(file, 0),
  "damaged in one page": (file) => {
    const offset = pageOf(file, "calls");
    writeFileSync(file, readFileSync(file).fill(0xff, offset, offset + 4096));
  },
  "deleted": (file) => rmSync(file),
  "deleted with its folder": (file) => rmSync(dirname(file), { recursive: true }),
};

test.each(Object.keys(DAMAGE))("a store that was %s is rebuilt with the same reports, and goes on exactly", (kind) => {
  const { sandbox, session } = recorded();
  const before = reports(sandbox);
  DAMAGE[kind](databaseOf(sandbox));
  expect(sandbox.run(BINARY, ["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining("doctor --fix") });
  const size = statSync(databaseOf(sandbox), { throwIfNoEntry: false })?.size;

  expect(sandbox.turnbook(["doctor", "--fix"])).toContain("rebuilt");
  expect(reports(sandbox)).toEqual(before);
  const folder = dirname(databaseOf(sandbox));
  const kept = readdirSync(folder).filter((name) => /damaged.*\.db$/.test(name));
  expect(kept.map((name) => statSync(join(folder, name)).size)).toEqual(size === undefined ? [] : [size]);

  session.turn("Add c", "c.txt");
  sandbox.commit("Add c");
  expect(sandbox.explain()).toMatchObject([{ token_usage: { input_tokens: 300 }, sessions: [{ prompts: ["Add c"] }] }]);
  expect(archivedLines(sandbox, "0/transcript.jsonl")).toHaveLength(
    sandbox.read(session.transcript).split("\n").length - 1,
  );
  expectSound(sandbox);
});

test.each(Object.keys(DAMAGE))("turns and commits made while the store was %s are recorded by the rebuild", (kind) => {
  const { sandbox, session } = recorded();
  session.prompt("Add c");
  DAMAGE[kind](databaseOf(sandbox));
  session.call(100, 10).write("c.txt", "c\n").stop();
  sandbox.commit("Add c");
  session.turn("Add d", "d.txt");
  sandbox.commit("Add d");

  sandbox.turnbook(["doctor", "--fix"]);
  expect(session.report()).toMatchObject({ turn_count: 4, total_token_usage: { input_tokens: 1051 } });
  expect(sandbox.explain("HEAD~")).toMatchObject([{ files_touched: ["c.txt"] }]);
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["d.txt"] }]);
  expectSound(sandbox);
});

test("a store whose log was damaged does not claim again what its checkpoints hold", () => {
  const { sandbox, session } = recorded();
  pageOf(databaseOf(sandbox), "calls");
  const reader = new DatabaseSync(databaseOf(sandbox), { readOnly: true });
  reader.exec("PRAGMA user_version");
  session.turn("Add c", "c.txt");
  sandbox.commit("Add c");
  reader.close();
  const log = `${databaseOf(sandbox)}-wal`;
  writeFileSync(log, readFileSync(log).fill(0xff, 100, 200));
  rmSync(`${databaseOf(sandbox)}-shm`);

  session.turn("Add d", "d.txt");
  sandbox.commit("Add d");
  expect(sandbox.explain()).toMatchObject([{ token_usage: { input_tokens: 300 } }]);
  expect(session.report()).toMatchObject({ total_token_usage: { input_tokens: 1251 } });
  expect(session.report().checkpoints).toHaveLength(4);
  expectSound(sandbox);
});

test("a session whose logs are gone comes back from its checkpoints", () => {
  const { sandbox } = recorded();
  const before = reports(sandbox);
  rmSync(join(sandbox.home, ".claude/projects"), { recursive: true });
  rmSync(databaseOf(sandbox));
  sandbox.turnbook(["doctor", "--fix"]);
  expect(reports(sandbox)).toEqual(before);
});

test("enable rebuilds a deleted store instead of starting an empty one", () => {
  const { sandbox } = recorded();
  const before = reports(sandbox);
  rmSync(dirname(databaseOf(sandbox)), { recursive: true });
  sandbox.turnbook(["enable", "--agent", "claude-code"]);
  expect(reports(sandbox)).toEqual(before);
});

test("a teammate's sessions and those of the user's other repositories stay out", () => {
  const { sandbox: teammate } = recorded();
  const sandbox = new Sandbox();
  const archive = join(teammate.repo, ".git/turnbook.git");
  sandbox.archive(["fetch", "-q", archive, "refs/turnbook/*:refs/turnbook/*"]);
  new ClaudeSession(sandbox, { cwd: sandbox.home }).turn("Elsewhere", "x.txt");
  const own = new ClaudeSession(sandbox).turn("Mine", "m.txt");
  rmSync(databaseOf(sandbox));
  sandbox.turnbook(["doctor", "--fix"]);
  expect(sandbox.sessions()).toMatchObject([{ session_id: own.id, total_token_usage: { input_tokens: 300 } }]);
});

test("an uncommitted edit that the transcript proves is pending again", () => {
  const { sandbox, session } = recorded();
  const input = { file_path: join(sandbox.repo, "c.txt"), content: "Written by the agent\n" };
  session.prompt("Add c").call(7, 7).write("c.txt", input.content)
    .row("assistant", { role: "assistant", content: [{ type: "tool_use", id: "toolu_1", name: "Write", input }] })
    .row("user", { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1", content: "Done" }] }).stop();
  rmSync(databaseOf(sandbox));
  sandbox.turnbook(["doctor", "--fix"]);
  sandbox.commit("Add c");
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["c.txt"], token_usage: { input_tokens: 7 } }]);
});

test.each([["--max-spawns", "1", "spawn_limit"], ["--max-tokens", "40", "shared_budget_tokens"]])(
  "a budget of %s %s still holds after a rebuild",
  (option, cap, reason) => {
    const { sandbox, session } = recorded();
    sandbox.turnbook(["budget", "set", option, cap]);
    rmSync(databaseOf(sandbox));
    sandbox.turnbook(["doctor", "--fix"]);
    expect(trySpawn(session.prompt("Delegate"))).toBe(reason);
  },
);

test("costs from outside still count after a rebuild, each once", () => {
  const { sandbox, session } = recorded();
  sandbox.turnbook(["budget", "set", "--max-cost", "1"]);
  for (const usd of ["0.5", "0.5"]) sandbox.turnbook(["budget", "add", usd, "--session", session.id]);
  const { cumulative_cost } = standing(session);
  for (const damage of [DAMAGE["deleted"], DAMAGE["overwritten"]]) {
    damage(databaseOf(sandbox));
    sandbox.turnbook(["doctor", "--fix"]);
    expect(standing(session).cumulative_cost).toBe(cumulative_cost);
  }
  expect(trySpawn(session.prompt("Delegate"))).toBe("shared_budget");
});

test("a locked store is not taken for a damaged one", () => {
  const { sandbox } = recorded();
  const { ino } = statSync(databaseOf(sandbox));
  whileLocked(sandbox, () => expect(sandbox.run(BINARY, ["doctor", "--fix"]).stdout).toContain("locked"));
  expect(statSync(databaseOf(sandbox)).ino).toBe(ino);
});

/** Deletes the store, and expects each session's total, tasks and checkpoints to come back. */
function expectSameAfterRebuild(sandbox) {
  const summary = () =>
    Object.fromEntries(
      sandbox.sessions().map(({ session_id, total_token_usage, tasks, checkpoints }) => [session_id, {
        total_token_usage,
        checkpoints,
        tasks: Object.fromEntries(
          tasks.map(({ task_id, parent_id, token_usage }) => [task_id, { parent_id, token_usage }]),
        ),
      }]),
    );
  const before = summary();
  rmSync(databaseOf(sandbox));
  expect(sandbox.run(BINARY, ["doctor", "--fix"]).stdout).toContain("rebuilt");
  expect(summary()).toEqual(before);
}

const CAPTURES = ["claude-code", "codex", "copilot-cli", "gemini-cli", "opencode"].flatMap((agent) =>
  capturesOf(agent).filter(([name]) =>
    process.env.REBUILD_ALL || /edit-commit$|clear|nested|fork$|subagent$/.test(name)
  )
    .map(([name, text]) => [agent, name, text])
);

test.each(CAPTURES)("%s's recording %s is the same after a rebuild", (agent, _, text) => {
  const sandbox = new Sandbox({ agents: [agent] });
  if (agent === "opencode") playToPlugin(sandbox, text);
  else playCapture(sandbox, agent, text);
  expectSameAfterRebuild(sandbox);
});

test.each([
  "antigravity/nested-subagents",
  "antigravity/commit-pause-wake-commit",
  "cursor/subagents-are-tasks",
  "cursor/subagent-commits-by-its-own-id",
  "factory-droid/total-across-a-commit",
  "factory-droid/workers",
])("the scenario %s is the same after a rebuild", (name) => {
  const sandbox = new Sandbox({ agents: [] });
  const script = join(import.meta.dirname, `../../fixtures/scenarios/${name}.yaml`);
  const [{ scratch }] = sandbox.json(["replay", "--keep", script], { env: { TMPDIR: sandbox.base } }).scripts;
  sandbox.repo = join(scratch, "repo");
  sandbox.env.HOME = join(scratch, "home");
  expectSameAfterRebuild(sandbox);
});

test("text that was pruned does not come back from the agent's log", () => {
  const { sandbox, session } = recorded();
  sandbox.turnbook(["prune", sandbox.explain("HEAD~")[0].checkpoint_id]);
  rmSync(databaseOf(sandbox));
  sandbox.turnbook(["doctor", "--fix"]);
  session.turn("Add c", "c.txt");
  sandbox.commit("Third");
  expect(everythingKept(sandbox)).toContain("Add c");
  expect(/Add a|Write a/.exec(everythingKept(sandbox))?.[0]).toBeUndefined();
  expectSound(sandbox);
});
