/** STRESS_HOOKS sets the number of hooks, and STRESS_SEED the choices. Which process wins a race is up to the machine. */
import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { archivedLines, databaseOf, expectSound } from "../support/ledger-checks.ts";
import { seeded } from "../support/random.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const HOOKS = Number(process.env.STRESS_HOOKS ?? 10_000);
const SEED = Number(process.env.STRESS_SEED ?? 1);
const PROCESSES = 32;

/** One agent at work in a worktree of its own, which keeps count of what it really did. */
class Worker {
  turns = 0;
  calls = 0;
  input = 0;
  tasks = 0;
  files = [];

  constructor(sandbox, number, tally) {
    const cwd = join(sandbox.base, `worktree-${number}`);
    sandbox.git(["worktree", "add", "-q", "-b", `work-${number}`, cwd]);
    Object.assign(this, { sandbox, cwd, tally, random: seeded(SEED * 7919 + number * 104729) });
    this.session = new ClaudeSession(sandbox, { cwd });
    this.gitDir = sandbox.git(["rev-parse", "--absolute-git-dir"], { cwd });
    this.branchLock = join(sandbox.repo, `.git/refs/heads/work-${number}.lock`);
  }

  /** Runs a program in a process group of its own, which may be killed at any point of the time that such runs take. */
  async run(kind, program, args, { input = "", killChance = 0 } = {}) {
    const { sandbox, cwd, random, tally } = this;
    const started = performance.now();
    const child = spawn(program, args, { cwd, env: sandbox.env, detached: true, stdio: ["pipe", "ignore", "pipe"] });
    let stderr = "";
    child.stderr.on("data", (data) => stderr += data);
    child.stdin.on("error", () => {}).end(input);
    const kill = () => {
      try {
        process.kill(-child.pid, "SIGKILL");
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
    };
    const delay = random.below(1000) / 1000 * Math.min(tally.lastMs[kind] ?? 50, kind === "hook" ? 300 : Infinity);
    const timer = random.chance(killChance) ? setTimeout(kill, delay) : undefined;
    child.on("exit", () => clearTimeout(timer));
    const [status, signal] = await new Promise((done) => child.on("close", (...outcome) => done(outcome)));
    if (signal === "SIGKILL") tally.killed[kind] = (tally.killed[kind] ?? 0) + 1;
    else {
      tally.lastMs[kind] = performance.now() - started;
      expect({ kind, status, stderr: status === 0 ? "" : stderr }).toEqual({ kind, status: 0, stderr: "" });
    }
    return signal === null;
  }

  /** A killed hook is never delivered again, and some of the others are delivered twice at once. */
  async hook(thread, event, fields) {
    const input = JSON.stringify(thread.payload({ hook_event_name: event, ...fields }));
    const copies = this.random.chance(0.1) ? 2 : 1;
    this.tally.hooks += copies;
    const deliver = () => this.run("hook", BINARY, ["hook", "claude-code", event], { input, killChance: 0.2 });
    await Promise.all(Array.from({ length: copies }, deliver));
  }

  call(thread, content = [{ type: "text", text: "Working." }]) {
    const input = 1 + this.random.below(1000);
    const usage = { input_tokens: input, output_tokens: 1 };
    thread.row("assistant", { id: `msg_${randomUUID()}`, role: "assistant", model: "claude-opus-5-6", content, usage });
    this.calls++;
    this.input += input;
  }

  async edit(thread) {
    const path = `${this.session.id}-${this.files.length}.txt`;
    const input = { file_path: join(this.cwd, path), content: `The content of ${path}\n` };
    const id = `toolu_${randomUUID()}`;
    const fields = { tool_name: "Write", tool_input: input, tool_use_id: id };
    this.call(thread, [{ type: "tool_use", id, name: "Write", input }]);
    await this.hook(thread, "PreToolUse", fields);
    this.sandbox.write(input.file_path, input.content);
    await this.hook(thread, "PostToolUse", fields);
    thread.row("user", { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "Written" }] });
    this.files.push(path);
  }

  async delegate() {
    const child = new ClaudeSession(this.sandbox, { id: `a${randomUUID()}`, cwd: this.cwd, parent: this.session });
    this.sandbox.write(child.transcript.replace(/jsonl$/, "meta.json"), '{"agentType":"general-purpose"}');
    this.tasks++;
    await this.hook(child, "SubagentStart");
    await this.edit(child);
    await this.hook(child, "SubagentStop");
  }

  async commit(killChance) {
    await this.run("add", "git", ["add", "-A"]);
    this.tally.commits++;
    if (await this.run("commit", "git", ["commit", "-q", "--allow-empty", "-m", "Work"], { killChance })) return;
    // As a person would after killing git. Turnbook's own locks are left for it to deal with.
    const locks = [this.branchLock, ...["index", "HEAD", "AUTO_MERGE"].map((name) => `${this.gitDir}/${name}.lock`)];
    for (const lock of locks) rmSync(lock, { force: true });
  }

  async turn() {
    const { session, random } = this;
    const id = session.promptId = randomUUID();
    const prompt = `Step ${++this.turns}`;
    await this.hook(session, "UserPromptSubmit", { prompt });
    session.row("user", { role: "user", content: prompt }, { promptId: id, turnPromptId: id, turnOrigin: "human" });
    for (let edits = 1 + random.below(3); edits > 0; edits--) {
      await this.edit(session);
      if (random.chance(0.05)) await this.commit(0.4);
    }
    if (random.chance(0.2)) await this.delegate();
    this.call(session);
    await this.hook(session, "Stop");
    if (random.chance(0.15)) await this.commit(0.4);
    if (random.chance(0.03)) await this.run("report", BINARY, ["status"], { killChance: 0.7 });
  }
}

function expectExact(sandbox, workers) {
  const sessions = new Map(sandbox.sessions().map((session) => [session.session_id, session]));
  expect(sessions.size).toBe(workers.length);
  for (const { session, turns, calls, input, tasks, files } of workers) {
    const report = sessions.get(session.id);
    expect({ ...report, tasks: report.tasks.length }).toMatchObject({
      turn_count: turns,
      tasks,
      files_touched: files.toSorted(),
      total_token_usage: { api_call_count: calls, input_tokens: input, output_tokens: calls },
    });
  }
  expectSound(sandbox);
}

/** Checks the records as the work left them, again after a rebuild that is itself killed, and then claims what is left. */
async function expectNothingLost(sandbox, workers, tally) {
  rmSync(join(sandbox.repo, ".git/packed-refs.lock"), { force: true });
  console.log(`seed ${SEED}: ${tally.hooks} hooks, ${tally.commits} commits, killed ${JSON.stringify(tally.killed)}`);
  expectExact(sandbox, workers);
  expect(sandbox.faults().filter((fault) => !/database is locked/.test(fault))).toEqual([]);
  const linked = archivedLines(sandbox, "metadata.json").join("");
  const withFiles = sandbox.git(["rev-list", "--all", "--full-history", "--", "*.txt"]).split("\n");
  expect(withFiles.filter((commit) => !linked.includes(commit))).toEqual([]);

  rmSync(databaseOf(sandbox));
  for (const ms of [50, 150, 400]) {
    tally.lastMs.rebuild = ms;
    await workers[0].run("rebuild", BINARY, ["doctor", "--fix"], { killChance: 1 });
  }
  sandbox.turnbook(["doctor", "--fix"]);
  expectExact(sandbox, workers);

  // A call that fell between two checkpoints would now be missing.
  for (const { session, cwd } of workers) {
    session.prompt("Finish").write("last.txt", "The end\n").stop();
    sandbox.commit("Finish", { cwd });
  }
  expect(sandbox.json(["doctor"]).ok).toBe(true);
  expect(archivedLines(sandbox, "calls.jsonl")).toHaveLength(workers.reduce((sum, { calls }) => sum + calls, 0));
  expectSound(sandbox);
}

function start(processes) {
  const sandbox = new Sandbox();
  const tally = { hooks: 0, commits: 0, killed: {}, lastMs: {} };
  return {
    sandbox,
    tally,
    workers: Array.from({ length: processes }, (_, number) => new Worker(sandbox, number, tally)),
  };
}

test(
  `${HOOKS} hooks from ${PROCESSES} processes, with repeats, commits and kills, leave every total exact`,
  async () => {
    const { sandbox, workers, tally } = start(PROCESSES);
    await Promise.all(workers.map(async (worker) => {
      while (tally.hooks < HOOKS) await worker.turn();
    }));
    await expectNothingLost(sandbox, workers, tally);
  },
  30 * 60_000,
);

test("commits that are killed at any moment of their hooks lose no link and claim no call twice", async () => {
  const { sandbox, workers, tally } = start(2);
  await Promise.all(workers.map(async (worker) => {
    while (tally.commits < HOOKS / 40) {
      await worker.turn();
      await worker.commit(0.8);
    }
  }));
  await expectNothingLost(sandbox, workers, tally);
}, 30 * 60_000);
