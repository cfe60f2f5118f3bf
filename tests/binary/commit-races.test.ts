/** What happens between a commit's first hook and its last. */
import { expect, test } from "bun:test";
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { storePaths } from "../../adapters/store/paths.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { lockStore, whileLocked } from "../support/locked-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const hookFile = (sandbox, name) => join(sandbox.repo, ".git/hooks", name);
const spooled = (sandbox) => readSpool(storePaths(join(sandbox.repo, ".git")));

/** Commits, and runs `work` when the commit exists and `post-commit` has not started. */
async function commitPausing(sandbox, work) {
  const paused = join(sandbox.base, "paused");
  const wait = `: > '${paused}'; while [ -e '${paused}' ]; do sleep 0.02; done`;
  const hook = hookFile(sandbox, "reference-transaction");
  writeFileSync(hook, `#!/bin/sh\n[ "$1" = committed ] || exit 0\nrm "$0"\n${wait}\n`, { mode: 0o755 });
  sandbox.git(["add", "-A"]);
  const { done } = sandbox.start("git", ["commit", "-q", "-m", "Add a"]);
  while (!existsSync(paused)) await Bun.sleep(20);
  try {
    work();
  } finally {
    rmSync(paused);
  }
  expect((await done).status).toBe(0);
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
    if (!logs) {
      sandbox.git(["config", "core.logAllRefUpdates", "false"]);
      rmSync(join(sandbox.repo, ".git/logs"), { recursive: true });
    }
    new ClaudeSession(sandbox).turn("Add a", "a.txt");
    chmodSync(hookFile(sandbox, "post-commit"), 0o644);
    whileLocked(sandbox, () => sandbox.commit("Add a"));
    expectLinked(sandbox);
  },
);

function abandonCommit(sandbox) {
  sandbox.git(["add", "-A"]);
  expect(sandbox.run("git", ["commit"], { env: { GIT_EDITOR: "false" } }).status).toBe(1);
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
