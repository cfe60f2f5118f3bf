/** What happens between a commit's first hook and its last. */
import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { storePaths } from "../../adapters/store/paths.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { commitPausing, loseLastHook } from "../support/commit-faults.ts";
import { lockStore, whileLocked } from "../support/locked-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const spooled = (sandbox) => readSpool(storePaths(join(sandbox.repo, ".git")));

function dropReflog(sandbox) {
  sandbox.git(["config", "core.logAllRefUpdates", "false"]);
  rmSync(join(sandbox.repo, ".git/logs"), { recursive: true });
}

function expectLinked(sandbox, files = ["a.txt"]) {
  expect(sandbox.explain()).toMatchObject([{
    files_touched: files,
    token_usage: { input_tokens: 300 * files.length },
  }]);
  expect(spooled(sandbox)).toEqual([]);
}

test("a report between a commit and its last hook takes no change from it", async () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  await commitPausing(sandbox, () => sandbox.must(BINARY, ["status"]));
  expectLinked(sandbox);
});

test("nor does it where the commit's first hook met a locked store", async () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  const unlock = lockStore(sandbox);
  await commitPausing(sandbox, () => {
    unlock();
    sandbox.must(BINARY, ["status"]);
  });
  expectLinked(sandbox);
});

test("a commit's last hook applies the spooled hooks before it links", async () => {
  const sandbox = new Sandbox();
  const unlock = lockStore(sandbox);
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  await commitPausing(sandbox, unlock);
  expectLinked(sandbox);
});

test.each([true, false])(
  "a commit that meets a locked store and loses its last hook is linked (reflog: %p)",
  (logs) => {
    const sandbox = new Sandbox();
    if (!logs) dropReflog(sandbox);
    new ClaudeSession(sandbox).turn("Add a", "a.txt");
    loseLastHook(sandbox);
    whileLocked(sandbox, () => sandbox.commit("Add a"));
    expectLinked(sandbox);
  },
);

function abandonCommit(sandbox, env = {}) {
  sandbox.git(["add", "-A"]);
  expect(sandbox.run("git", ["commit"], { env: { ...env, GIT_EDITOR: "false" } }).status).toBe(1);
}

test("a commit that is abandoned while the store is locked claims nothing", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  whileLocked(sandbox, () => abandonCommit(sandbox));
  sandbox.must(BINARY, ["status"]);
  expect(spooled(sandbox)).toEqual([]);
  sandbox.commit("Add a");
  expectLinked(sandbox);
});

test("and is not taken for the next one, which has more work in it", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("Add a", "a.txt");
  whileLocked(sandbox, () => {
    abandonCommit(sandbox);
    session.turn("Add b", "b.txt");
    sandbox.commit("Add both");
  });
  expectLinked(sandbox, ["a.txt", "b.txt"]);
});

test.each([true, false])("a commit with no trailer that loses its last hook is linked (reflog: %p)", (logs) => {
  const sandbox = new Sandbox();
  sandbox.write("old.txt", "old\n");
  sandbox.commit("Add old");
  if (!logs) dropReflog(sandbox);
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  sandbox.git(["mv", "old.txt", "moved.txt"]);
  sandbox.write(".git/turnbook/settings.json", '{ "trailer": false }');
  loseLastHook(sandbox);
  sandbox.commit("Add a");
  expectLinked(sandbox);
});

test("so is one whose message comes from an editor under --no-verify", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  loseLastHook(sandbox);
  sandbox.git(["add", "-A"]);
  sandbox.git(["commit", "-q", "--no-verify"], { env: { GIT_EDITOR: "echo Add a >" } });
  expect(sandbox.git(["log", "-1", "--format=%B"]).trim()).toBe("Add a");
  expectLinked(sandbox);
});

test("so is an amend, with the work of both", () => {
  const sandbox = new Sandbox();
  sandbox.write(".git/turnbook/settings.json", '{ "trailer": false }');
  const session = new ClaudeSession(sandbox).turn("Add a", "a.txt");
  sandbox.commit("Add a");
  session.turn("Add b", "b.txt");
  loseLastHook(sandbox);
  sandbox.git(["add", "-A"]);
  sandbox.git(["commit", "-q", "--amend", "--no-edit"]);
  expect(sandbox.explain().map(({ files_touched }) => files_touched)).toEqual([["a.txt"], ["b.txt"]]);
});

test("an abandoned commit is not taken for a later one that runs no hooks and holds other work", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  abandonCommit(sandbox);
  sandbox.write("mine.txt", "mine\n");
  sandbox.git(["add", "mine.txt"]);
  sandbox.git(["-c", "core.hooksPath=/dev/null", "commit", "-q", "-m", "Add mine", "mine.txt"]);
  expect(sandbox.explain()).toEqual([]);
  sandbox.commit("Add a");
  expectLinked(sandbox);
});

test("nor is an agent's abandoned commit of a person's work, when the person makes it later without hooks", async () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Commit this").call(100, 10);
  sandbox.write("mine.txt", "mine\n");
  abandonCommit(sandbox, { CLAUDE_CODE_SESSION_ID: session.id });
  await Bun.sleep(1000);
  sandbox.git(["-c", "core.hooksPath=/dev/null", "commit", "-q", "-m", "Add mine"]);
  expect(sandbox.explain()).toEqual([]);
});
