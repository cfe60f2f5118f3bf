import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { budgeted, standing, trySpawn, tryTool } from "../support/budget.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const PERSONAL = ".git/turnbook/settings.json";

describe("budget set", () => {
  test("rejects what is no positive finite cap, names the setting and saves nothing", () => {
    const sandbox = new Sandbox();
    const bad = ["NaN", "Infinity", "1e999", "0", "-1", "5$", "", "0x10"];
    const cases = [
      ...bad.map((value) => ["--max-cost", "max_total_cost", value]),
      ["--max-task-cost", "max_task_cost", "0"],
      ["--max-tokens", "max_total_tokens", "1.5"],
      ["--max-spawns", "max_total_spawns", "2.5"],
    ];
    for (const [option, setting, value] of cases) {
      const { status, stderr } = sandbox.run(BINARY, ["budget", "set", "--max-spawns", "3", option, value]);
      expect([status, stderr]).toEqual([2, expect.stringContaining(`budget.${setting} must be a positive`)]);
    }
    expect(sandbox.run(BINARY, ["budget", "set"]).status).toBe(2);
    expect(existsSync(`${sandbox.repo}/${PERSONAL}`)).toBe(false);
  });

  test("keeps the other caps, settings and comments", () => {
    const sandbox = new Sandbox();
    const original = '{\n  // Mine.\n  "trailer": false\n}\n';
    sandbox.write(PERSONAL, original);
    sandbox.turnbook(["budget", "set", "--max-cost", "2.5"]);
    sandbox.turnbook(["budget", "set", "--max-spawns", "4"]);
    expect(sandbox.json(["budget"]).budget).toMatchObject({ max_total_cost: 2.5, max_total_spawns: 4 });
    sandbox.turnbook(["budget", "off"]);
    expect(sandbox.read(PERSONAL)).toBe(original);
  });
});

test("shared settings tighten a personal budget, and neither loosen it nor lower a price", () => {
  const { sandbox, parent } = budgeted("--max-cost", "1", "--max-spawns", "10");
  sandbox.write(
    ".turnbook.json",
    JSON.stringify({
      budget: { max_total_cost: 100, max_total_spawns: 2, let_running_finish: true },
      prices: { "claude-opus-5-6": { input: 0, output: 0 } },
    }),
  );
  expect(tryTool(parent.spawn("explore").call(0, 50_000))).toBe("shared_budget");
  expect(standing(parent)).toMatchObject({ cumulative_cost: 1, max_total_cost: 1, max_total_spawns: 2 });
  expect(sandbox.run(BINARY, ["budget", "off"]).stderr).toContain(".turnbook.json still holds");
});

test("a cost from outside counts against the budget, and a bad amount changes nothing", () => {
  const { sandbox, parent } = budgeted("--max-cost", "1");
  const add = (amount) => sandbox.run(BINARY, ["budget", "add", amount, "--session", parent.id]);
  add("0.7");
  for (const amount of ["-1", "NaN", "Infinity", "1e999", "5$"]) {
    expect(add(amount)).toMatchObject({ status: 2, stderr: expect.stringContaining("nothing was added") });
  }
  expect(standing(parent)).toMatchObject({ cumulative_cost: 0.7, remaining: 0.3, exhausted: false });
  add("0.1");
  add("0.2");
  expect([trySpawn(parent), parent.report().total_token_usage]).toEqual(["shared_budget", null]);
});

test("status shows spend against the cap with the burn rate, and warns from 80%", () => {
  const { sandbox, parent } = budgeted("--max-cost", "1");
  const child = parent.spawn("explore").call(0, 39_500);
  expect(sandbox.turnbook(["status"])).toMatch(/\$0\.79 of \$1\.00 +\$0\.21 +\$0\.79\/min +0 +allowed$/);
  child.call(0, 500);
  expect(sandbox.turnbook(["status"])).toContain("80% of budget.max_total_cost is used");
  const later = sandbox.json(["status"], { env: { TURNBOOK_CLOCK_OFFSET_MS: "600000" } });
  expect(later.sessions[0].budget).toMatchObject({ cumulative_cost: 0.8, burn_rate: { usd_per_minute: 0 } });
});

describe("budget check", () => {
  /** Two commits that cost a dollar each. */
  function history(model) {
    const sandbox = new Sandbox();
    const session = new ClaudeSession(sandbox);
    for (const name of ["a", "b"]) {
      session.prompt(`Write ${name}`).call(0, 50_000, { model }).write(`${name}.txt`, `${name}\n`).stop();
      sandbox.commit(`Add ${name}`);
    }
    return sandbox;
  }
  const check = (sandbox, args, options) => sandbox.run(BINARY, ["budget", "check", ...args], options);

  test("fails only a range that cost more than the limit, and counts a checkpoint of two commits once", () => {
    const sandbox = history();
    sandbox.commit(sandbox.git(["log", "-1", "--format=%B"]));
    expect(sandbox.json(["budget", "check", "--max-cost", "2"])).toMatchObject({ checkpoints: 2, cost_usd: 2 });
    expect(check(sandbox, ["--max-cost", "1.99"]).status).toBe(1);
    expect(check(sandbox, ["HEAD~2..", "--max-cost", "1"]).status).toBe(0);
    expect(check(sandbox, ["no-such-branch", "--max-cost", "1"]).status).toBe(1);
    expect([check(sandbox, []).status, check(sandbox, ["--max-cost", "NaN"]).status]).toEqual([2, 2]);
  });

  test("fails in a clone that lacks the checkpoints or the history, and needs no database once it has them", () => {
    const sandbox = history();
    const clone = { cwd: `${sandbox.base}/clone` };
    const inClone = (...args) => check(sandbox, ["--max-cost", "5", ...args], clone);
    sandbox.git(["clone", "-q", "--depth=1", `file://${sandbox.repo}`, clone.cwd]);
    expect(inClone()).toMatchObject({ status: 1, stderr: expect.stringContaining("lacks 1 checkpoint") });
    expect(inClone("--allow-incomplete")).toMatchObject({ status: 0, stderr: expect.stringContaining("lacks") });
    sandbox.git(["clone", "-q", "--mirror", ".git/turnbook.git", `${clone.cwd}/.git/turnbook.git`]);
    expect(inClone()).toMatchObject({ status: 1, stderr: expect.stringContaining("shallow") });
    sandbox.git(["fetch", "-q", "--unshallow"], clone);
    expect(inClone()).toMatchObject({ status: 0, stdout: expect.stringContaining("$2.00"), stderr: "" });
  });

  test("does not take unpriced calls as free", () => {
    expect(check(history("in-house"), ["--max-cost", "5"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no price for 2 calls"),
    });
  });
});
