/** A store that cannot be written for a while, and a clock that jumps. */
import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { readSpool, spool } from "../../adapters/store/spool.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { deleteSession, insertSession } from "../../adapters/store/sessions.ts";
import { Store } from "../../adapters/store/store.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { archivedLines, databaseOf, expectSound } from "../support/ledger-checks.ts";
import { whileLocked } from "../support/locked-store.ts";
import { whileReadOnly } from "../support/read-only-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import { refOf } from "../support/team.ts";

function started() {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("Add a", "a.txt");
  sandbox.commit("Add a");
  return { sandbox, session };
}

function twoCommits({ sandbox, session }) {
  for (const name of ["b", "c"]) {
    session.turn(`Add ${name}`, `${name}.txt`);
    sandbox.commit(`Add ${name}`);
  }
}

function expectCaughtUp({ sandbox, session }) {
  expect(session.report()).toMatchObject({ turn_count: 3, token_usage: { input_tokens: 900, api_call_count: 6 } });
  expect(sandbox.explain("HEAD~")).toMatchObject([{ files_touched: ["b.txt"], token_usage: { input_tokens: 300 } }]);
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["c.txt"], token_usage: { input_tokens: 300 } }]);
  expect(archivedLines(sandbox, "calls.jsonl")).toHaveLength(6);
  expectSound(sandbox);
}

test("turns and commits go on while the store is locked, and racing readers apply each once", async () => {
  const story = started();
  whileLocked(story.sandbox, () => twoCommits(story));
  await Promise.all(Array.from({ length: 8 }, () => story.sandbox.start(BINARY, ["status"]).done));
  expectCaughtUp(story);
});

const PRIVATE_MOUNTS = ["--user", "--map-root-user", "--mount"];
const canMount = spawnSync("unshare", [...PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", "/mnt"]).status === 0;
if (!canMount) console.log("The full-disk test is skipped: this system permits no private mount namespace.");

test.skipIf(!canMount)("turns and commits go on while the store's disk is full, and it catches up", async () => {
  const story = started();
  const { sandbox } = story;
  const folder = join(sandbox.repo, ".git/turnbook");
  const mount = 'cp -a "$0" "$1" && mount -t tmpfs -o size=4m tmpfs "$0" && cp -a "$1/." "$0" && echo && exec sleep 60';
  const { child } = sandbox.start("unshare", [...PRIVATE_MOUNTS, "sh", "-c", mount, folder, `${sandbox.base}/copy`]);
  try {
    await once(child.stdout, "data");
    const run = sandbox.run.bind(sandbox);
    const enter = ["-t", String(child.pid), "--user", "--mount", "--preserve-credentials", `--wd=/`];
    sandbox.run = (program, args, options) =>
      run("nsenter", [...enter, "env", "-C", sandbox.repo, program, ...args], options);

    expect(sandbox.run("sh", ["-c", 'cat /dev/zero > "$0/filler"', folder]).stderr).toContain("No space left");
    twoCommits(story);
    expect(sandbox.run(BINARY, ["doctor", "--fix"]).stdout).not.toContain("rebuilt");
    sandbox.must("rm", [`${folder}/filler`]);
    expectCaughtUp(story);
  } finally {
    child.kill();
  }
});

test("reports show what a read-only store holds, with its log or without", () => {
  const { sandbox, session } = started();
  session.prompt("Go on");
  for (const hasLog of [true, false]) {
    if (!hasLog) {
      const database = new DatabaseSync(databaseOf(sandbox));
      database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
      database.close();
      expect(existsSync(`${databaseOf(sandbox)}-wal`)).toBe(false);
    }
    whileReadOnly(sandbox, (run) => {
      const report = (command) => {
        const { status, stdout } = run([command, "--json"]);
        expect(status).toBe(0);
        return JSON.parse(stdout);
      };
      expect(report("sessions").sessions).toMatchObject([{ turn_count: 2, token_usage: { input_tokens: 300 } }]);
      expect(report("explain").checkpoints).toHaveLength(1);
      expect(run(["doctor", "--fix"]).stdout).not.toMatch(/rebuilt|corrupt/);
    });
  }
});

test("a ref that a killed git left locked is written all the same", () => {
  const { sandbox, session } = started();
  const [{ checkpoint_id: id }] = sandbox.explain();
  writeFileSync(join(sandbox.repo, ".git/turnbook.git", `${refOf(id)}.lock`), "");
  session.call(5, 5);
  expect(sandbox.explain()).toMatchObject([{ token_usage: { input_tokens: 305 } }]);
});

test("a checkpoint sorts after one that was made while the clock was years ahead", () => {
  const { sandbox, session } = started();
  const [{ checkpoint_id: id }] = sandbox.explain();
  const ahead = `02${id.slice(2)}`;
  const database = new DatabaseSync(databaseOf(sandbox));
  for (const table of ["parts", "calls", "changes", "commits", "turns"]) {
    database.exec(`UPDATE ${table} SET checkpoint = '${ahead}' WHERE checkpoint = '${id}'`);
  }
  database.exec(`UPDATE checkpoints SET id = '${ahead}', stale = 1`);
  database.close();
  sandbox.archive(["update-ref", "-d", refOf(id)]);
  sandbox.turnbook(["status"]);

  session.turn("Add b", "b.txt");
  sandbox.commit("Add b");
  const [{ checkpoint_id: next }] = sandbox.explain();
  expect(session.report().checkpoints).toEqual([ahead, next]);
  expect(JSON.parse(sandbox.checkpointFile(next, "0/metadata.json")).previous_checkpoint).toBe(ahead);
});

test("a hook is spooled after one that was spooled while the clock was ahead", () => {
  const sandbox = new Sandbox();
  const paths = { ...storePaths(join(sandbox.repo, ".git")), overflow: join(sandbox.base, "overflow") };
  spool(paths, { order: 1 });
  const [{ file, name }] = readSpool(paths);
  renameSync(file, file.replace(name, `3${name.slice(1)}`));
  spool(paths, { order: 2 });
  expect(readSpool(paths).map(({ item }) => item.order)).toEqual([1, 2]);
});

test.each([[1, -1], [-1, 1]])("totals and links stay exact when the clock jumps by %d and %d years", (...years) => {
  const story = started();
  const { sandbox, session } = story;
  ["b", "c"].forEach((name, index) => {
    session.prompt(`Add ${name}`).call(100, 10);
    sandbox.env.TURNBOOK_CLOCK_OFFSET_MS = String(years[index] * 365 * 86_400_000);
    sandbox.turnbook(["status"]);
    session.write(`${name}.txt`, `${name}\n`).call(200, 20).stop();
    sandbox.commit(`Add ${name}`);
  });
  delete sandbox.env.TURNBOOK_CLOCK_OFFSET_MS;
  expectCaughtUp(story);
});

test("a new session never takes the ref of a deleted one, which a commit in progress may still name", () => {
  const store = new Store(storePaths(join(new Sandbox().repo, ".git")), 0);
  const { ref } = insertSession(store, "claude-code", "deleted", 0);
  deleteSession(store, ref);
  expect(insertSession(store, "claude-code", "new", 0).ref).toBeGreaterThan(ref);
  store.close();
});
