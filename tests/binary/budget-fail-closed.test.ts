import { expect, test } from "bun:test";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { budgeted, standing, trySpawn, tryTool } from "../support/budget.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { lockStore } from "../support/locked-store.ts";
import { BINARY } from "../support/sandbox.ts";

const STORE = ".git/turnbook/ledger.db";
const PERSONAL = ".git/turnbook/settings.json";

const remove = (path) => (sandbox) => rmSync(`${sandbox.repo}/${path}`, { recursive: true });
const overwrite = (path, text) => (sandbox) => sandbox.write(path, text);

const DAMAGE = [
  ["the store is corrupt", overwrite(STORE, "not a database ".repeat(500)), "store_unreadable", "turnbook doctor"],
  ["the store is deleted", remove(STORE), "store_unreadable", "turnbook doctor --fix"],
  ["the store's folder is deleted", remove(".git/turnbook"), "store_unreadable", "turnbook doctor --fix"],
  ["the personal settings are corrupt", overwrite(PERSONAL, "{ oops"), "settings_unreadable", "settings.json"],
  ["the personal settings are emptied", overwrite(PERSONAL, ""), "settings_unreadable", "turnbook budget set"],
  ["the shared settings are corrupt", overwrite(".turnbook.json", "{ oops"), "settings_unreadable", ".turnbook.json"],
];

test.each(DAMAGE)("when %s only delegation is refused, and status says why", (_, damage, reason, advice) => {
  const { sandbox, parent } = budgeted("--max-cost", "5");
  const child = parent.spawn("explore");
  damage(sandbox);
  expect([trySpawn(parent), trySpawn(child), tryTool(parent, "SendMessage", { to: child.id })]).toEqual(
    Array(3).fill(reason),
  );
  expect([tryTool(parent), tryTool(child), tryTool(child, "SendMessage", { to: parent.id })]).toEqual([
    null,
    null,
    null,
  ]);
  parent.write("a.txt", "a\n").shell("git add -A && git commit -qm Work");
  expect(sandbox.git(["log", "-1", "--format=%s"])).toBe("Work");
  const [problem] = sandbox.json(["status"]).problems;
  expect(problem).toContain("delegation is refused");
  expect(problem).toContain(advice);
});

test.each(DAMAGE)("when %s and no budget was ever set, nothing is refused", (_, damage) => {
  const { sandbox, parent } = budgeted();
  damage(sandbox);
  expect(trySpawn(parent)).toBeNull();
});

test.each([PERSONAL, ".turnbook.json"])(
  "a budget written by hand in %s is remembered until it is taken out",
  (file) => {
    const { sandbox, parent } = budgeted();
    sandbox.write(file, '\ufeff{\r\n  // Enough for a day.\r\n  "budget": { "max_total_cost": 5 }\r\n}\r\n');
    parent.prompt("Go on");
    sandbox.write(file, "<<<<<<< HEAD");
    expect(trySpawn(parent)).toBe("settings_unreadable");
    sandbox.write(file, "{}");
    expect(trySpawn(parent)).toBeNull();
    sandbox.write(file, "<<<<<<< HEAD");
    expect(trySpawn(parent)).toBeNull();
  },
);

test.each(['"5$"', "0", "-1", "1e999", "null"])("a cap of %s in a file is rejected by name, and not ignored", (cap) => {
  const { sandbox, parent } = budgeted();
  sandbox.write(".turnbook.json", `{"budget": {"max_total_cost": ${cap}}}`);
  expect(trySpawn(parent)).toBe("settings_unreadable");
  expect(sandbox.run(BINARY, ["budget"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(
      `.turnbook.json: budget.max_total_cost must be a positive number, got ${cap.replace("1e999", "Infinity")}`,
    ),
  });
});

test.each([[["off"]], [["set", "--max-spawns", "3"]]])("`budget %p` mends a deleted personal file", (command) => {
  const { sandbox, parent } = budgeted("--max-cost", "5");
  remove(PERSONAL)(sandbox);
  expect(trySpawn(parent)).toBe("settings_unreadable");
  sandbox.turnbook(["budget", ...command]);
  expect(trySpawn(parent)).toBeNull();
});

test("after the whole folder is deleted, doctor and a new budget bring back what was spent", () => {
  const { sandbox, parent } = budgeted("--max-cost", "1");
  parent.spawn("explore").call(0, 60_000);
  remove(".git/turnbook")(sandbox);
  expect(sandbox.run(BINARY, ["budget", "set", "--max-cost", "1"]).stderr).toContain("doctor --fix");
  sandbox.run(BINARY, ["doctor", "--fix"]);
  expect(trySpawn(parent)).toBe("settings_unreadable");
  sandbox.turnbook(["budget", "set", "--max-cost", "1"]);
  expect(trySpawn(parent)).toBe("shared_budget");
});

test("a spawn that cannot get the store's lock is refused, and counts for nothing afterwards", () => {
  const { sandbox, parent } = budgeted("--max-spawns", "1");
  const unlock = lockStore(sandbox);
  expect(trySpawn(parent)).toBe("store_unreadable");
  unlock();
  expect(trySpawn(parent)).toBeNull();
}, 20_000);

test("a crash before the store is opened refuses delegation only", () => {
  const { sandbox } = budgeted("--max-cost", "5");
  const session = new ClaudeSession(sandbox);
  // The session's pointer to its repository must be a symlink.
  mkdirSync(`${sandbox.home}/.turnbook/homes/claude-code/${session.id}`);
  expect([trySpawn(session), tryTool(session)]).toEqual(["check_failed", null]);
  sandbox.turnbook(["budget", "off"]);
  expect(trySpawn(session)).toBeNull();
});

test("a subagent's transcript that cannot be read refuses delegation, and the others are still held to the cap", () => {
  const { sandbox, parent } = budgeted("--max-cost", "1");
  const [hidden, other] = [parent.spawn("hidden"), parent.spawn("other")];
  symlinkSync(hidden.transcript, hidden.transcript);
  expect([trySpawn(parent), tryTool(other)]).toEqual(["check_failed", null]);
  expect(tryTool(other.call(0, 60_000))).toBe("shared_budget");
  expect(sandbox.faults().join()).toContain("budget check");
});

test("a subagent's unpriced call refuses delegation under a dollar cap until it is given a price", () => {
  const { sandbox, parent } = budgeted("--max-cost", "1");
  const child = parent.call(5, 5, { model: "parents-own" }).spawn("explore");
  expect(trySpawn(parent)).toBeNull();
  child.call(100_000, 0, { model: "in-house" });
  expect([trySpawn(parent), tryTool(child)]).toEqual(["unpriced_usage", null]);
  expect(sandbox.turnbook(["status"])).toContain("no price for in-house; run `turnbook prices update`");
  sandbox.write(".turnbook.json", '{"prices": {"in-house": {"input": 2, "output": 4}}}');
  expect([trySpawn(parent), standing(parent).cumulative_cost]).toEqual([null, 0.2]);
});

test("subagents without token figures refuse delegation under a token cap, but not under a spawn cap", () => {
  const { sandbox, parent } = budgeted("--max-spawns", "9");
  const child = parent.spawn("explore").call(null, null);
  expect(trySpawn(parent)).toBeNull();
  sandbox.turnbook(["budget", "set", "--max-tokens", "1000"]);
  expect([trySpawn(parent), tryTool(child)]).toEqual(["usage_unreported", null]);
  expect(sandbox.turnbook(["status"])).toContain("--max-spawns");
});
