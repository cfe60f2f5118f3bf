import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

test("wrong usage exits 2, a failure exits 1, and help and the version exit 0", () => {
  const sandbox = new Sandbox();
  const exit = (...args) => sandbox.run(BINARY, args).status;
  expect([exit("nonsense"), exit("enable", "--agent", "nobody"), exit("sessions", "--nonsense")]).toEqual([2, 2, 2]);
  expect([exit("explain", "no-such-branch"), exit("sessions", "no-such-session")]).toEqual([1, 1]);
  expect(sandbox.turnbook(["--help"])).toContain("explain");
  expect(sandbox.turnbook(["--version"])).toMatch(/^\d+\.\d+\.\d+$/);
  expect(sandbox.run(BINARY, ["status"], { cwd: sandbox.home })).toMatchObject({
    status: 1,
    stderr: "turnbook: not inside a git repository\n",
  });
});

test("a usage error reads like any other, and points to its own command's help", () => {
  const sandbox = new Sandbox();
  expect(sandbox.run(BINARY, ["budget", "set", "--nonsense"]).stderr)
    .toBe("turnbook: unknown option '--nonsense'\nSee `turnbook budget set --help`.\n");
  expect(sandbox.turnbook(["help", "budget", "set"])).toBe(sandbox.turnbook(["budget", "set", "--help"]));
  expect(sandbox.run(BINARY, ["help", "nonsense"]).status).toBe(2);
});

test("a revision that names nothing is explained in plain words", () => {
  const sandbox = new Sandbox({ unborn: true });
  expect(sandbox.run(BINARY, ["explain"]).stderr).toBe("turnbook: this branch has no commits yet\n");
  expect(sandbox.run(BINARY, ["log", "typo"]).stderr).toContain("typo names no commit");
});

test("outside a repository, a model's price can be looked up, and usage points to --all", () => {
  const sandbox = new Sandbox();
  const outside = { cwd: sandbox.home };
  expect(sandbox.json(["prices", "claude-opus-5-6"], outside).models).toMatchObject([{ rates: { output: 20 } }]);
  expect(sandbox.run(BINARY, ["usage"], outside)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--all"),
  });
});

test("status does not say that nothing is going on when it cannot read the store", () => {
  const sandbox = new Sandbox();
  expect(sandbox.turnbook(["status"])).toContain("No open session");
  for (const suffix of ["-wal", "-shm"]) {
    rmSync(join(sandbox.repo, `.git/turnbook/ledger.db${suffix}`), { force: true });
  }
  sandbox.write(".git/turnbook/ledger.db", "garbage");
  const output = sandbox.turnbook(["status"]);
  expect(output).toContain("doctor --fix");
  expect(output).not.toContain("No open session");
});

test("enable finds the agents in use, and says what to do when there is none", () => {
  const sandbox = new Sandbox({ agents: [] });
  const env = { PATH: sandbox.must("git", ["--exec-path"]) };
  expect(sandbox.run(BINARY, ["enable"], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--agent"),
  });
  sandbox.write(join(sandbox.home, ".claude/settings.json"), "{}");
  sandbox.turnbook(["enable"], { env });
  expect(sandbox.json(["status"])).toMatchObject({ enabled: true, agents: ["claude-code"], problems: [] });
});

test("disable stops recording and keeps what was recorded", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  const commit = sandbox.commit("Add a");
  sandbox.turnbook(["disable"]);
  new ClaudeSession(sandbox).turn("Add b", "b.txt");
  sandbox.commit("Add b");
  expect(sandbox.sessions()).toHaveLength(1);
  expect(sandbox.explain(commit)).toHaveLength(1);
  expect(sandbox.git(["log", "-1", "--format=%B"])).not.toContain("Turnbook");
});

test("in a clone where enable was not run, a hook creates nothing", () => {
  const sandbox = new Sandbox({ agents: [] });
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  expect([".git/turnbook", "../home/.turnbook"].filter((path) => existsSync(join(sandbox.repo, path)))).toEqual([]);
});

test("a checkpoint is readable without the store", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  sandbox.commit("Add a");
  const before = sandbox.explain();
  rmSync(join(sandbox.repo, ".git/turnbook"), { recursive: true });
  expect(sandbox.explain()).toEqual(before);
  expect(sandbox.explain(before[0].checkpoint_id)).toEqual(before);
});

test("each checkpoint holds only the lines since the one before, which it names", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  const [first, second] = ["one", "two"].map((word) => {
    session.turn(`Write ${word}`, `${word}.txt`);
    return sandbox.explain(sandbox.commit(word))[0].checkpoint_id;
  });
  expect(sandbox.checkpointFile(second, "0/transcript.jsonl").match(/Write \w+/g)).toEqual(["Write two"]);
  expect(JSON.parse(sandbox.checkpointFile(second, "0/metadata.json"))).toMatchObject({
    previous_checkpoint: first,
    prompts: ["Write two"],
  });
});

test("doctor --fix puts back an agent's hooks and the executable", () => {
  const sandbox = new Sandbox();
  rmSync(join(sandbox.repo, ".claude"), { recursive: true });
  rmSync(join(sandbox.home, ".turnbook/bin"), { recursive: true });
  const { status, stdout } = sandbox.run(BINARY, ["doctor", "--json"]);
  const problems = JSON.parse(stdout).checks.filter(({ level }) => level === "problem").map(({ subject }) => subject);
  expect({ status, problems }).toEqual({ status: 1, problems: ["executable", "claude-code"] });
  expect(sandbox.json(["doctor", "--fix"]).ok).toBe(true);
});

test("control characters in a prompt, a description or a file name never reach the terminal", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Go \x1b]0;title\x07 \x9b2J");
  session.spawn("Clear \x1b[2J").call(1, 1).write("a\x1b[31m.txt", "a\n").stop();
  session.stop();
  const status = sandbox.turnbook(["status"]);
  sandbox.commit("Add a");
  const output = [
    status,
    sandbox.turnbook(["explain"]),
    sandbox.turnbook(["sessions"]),
    sandbox.turnbook(["sessions", session.id]),
  ];
  for (const text of output) {
    expect(text).toContain("\\u001b");
    expect(text).not.toMatch(/[\x07\x1b\x9b]/);
  }
});

test("the person's change to another file, made after the agent's last command, is not claimed", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Go").shell(
    "mkdir old && echo a > old/a.txt && git add -A && git commit -qm a",
  );
  session.stop().prompt("Rename").shell("mv old new");
  sandbox.write("mine.txt", "mine\n");
  session.stop();
  expect(sandbox.json(["status"]).sessions[0].pending_files).toEqual(["new/a.txt", "old/a.txt"]);
});
