import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { whileLocked } from "../support/locked-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

/** A session whose hooks, like the test's commits, descend from this process. */
function droid(
  sandbox,
  id = "s1",
  folder = join(sandbox.home, ".factory/sessions", sandbox.repo.replaceAll("/", "-")),
) {
  const transcript_path = `~/.factory/projects/gone/${id}.jsonl`;
  let lines = 0;
  const append = (row) => sandbox.append(join(folder, `${id}.jsonl`), row);
  return {
    append,
    hook: (event, fields) =>
      sandbox.hook("factory-droid", event, { session_id: id, transcript_path, cwd: sandbox.repo, ...fields }),
    say: (role, content) =>
      append({ type: "message", id: `m${lines++}`, timestamp: new Date().toISOString(), message: { role, content } }),
    total: (inputTokens) =>
      sandbox.write(join(folder, `${id}.settings.json`), JSON.stringify({ tokenUsage: { inputTokens } })),
  };
}

test("an exec run has no prompt hook, and its commit is linked by ancestry only while it is in its turn", () => {
  const sandbox = new Sandbox({ agents: ["factory-droid"] });
  const { hook, say, total } = droid(sandbox);
  hook("SessionStart", { source: "startup" });
  say("user", "<system-reminder>Be brief.</system-reminder>Commit it");
  say("assistant", [{ type: "tool_use", id: "t1", name: "Execute", input: { command: "git commit" } }]);
  total(100);
  const call = { tool_name: "Execute", tool_input: { command: "git commit" } };
  hook("PreToolUse", call);
  sandbox.commit("By Droid");
  hook("PostToolUse", call);
  hook("Stop");
  expect(sandbox.explain()).toMatchObject([{
    token_usage: { input_tokens: 100 },
    sessions: [{ prompts: ["Commit it"] }],
  }]);
  expect(sandbox.turnbook(["explain", "--transcript"])).toMatch(/Commit it[^]*Execute/);
  sandbox.commit("By the person");
  expect(sandbox.explain()).toEqual([]);
});

test("hooks that were spooled while the total rose count it once", () => {
  const sandbox = new Sandbox({ agents: ["factory-droid"] });
  const { hook, say, total } = droid(sandbox);
  say("user", "Go");
  total(100);
  hook("UserPromptSubmit", { prompt: "Go" });
  whileLocked(sandbox, () => {
    for (const reading of [250, 400]) {
      total(reading);
      hook("Stop");
    }
  });
  expect(sandbox.sessions()).toMatchObject([{ state: "idle", turn_count: 1, token_usage: { input_tokens: 400 } }]);
});

test("a Worker a folder up, whose first line is very long, is a task of the session that called it", () => {
  const sandbox = new Sandbox({ agents: ["factory-droid"] });
  droid(sandbox).say("user", "Delegate");
  const worker = droid(sandbox, "w1", join(sandbox.home, ".factory/sessions"));
  worker.append({
    type: "session_start",
    title: "x".repeat(1 << 20),
    sessionTitle: "scout: Look: here",
    callingSessionId: "s1",
  });
  worker.hook("Stop");
  const task = { task_id: "w1", subagent_type: "scout", task_description: "Look: here" };
  expect(sandbox.sessions()).toMatchObject([{ session_id: "s1", turn_count: 1, tasks: [task] }]);
});

test("usage --all follows a total through a restart, under FACTORY_HOME_OVERRIDE", () => {
  const sandbox = new Sandbox({ agents: [], unborn: true });
  const env = { FACTORY_HOME_OVERRIDE: join(sandbox.base, "elsewhere") };
  const { say, total } = droid(sandbox, "s1", join(env.FACTORY_HOME_OVERRIDE, ".factory/sessions/-x"));
  say("user", "Go");
  const sums = [100, 100, 300, 50].map((reading) => {
    total(reading);
    return sandbox.json(["usage", "--all"], { env }).total.input_tokens;
  });
  expect(sums).toEqual([100, 100, 300, 350]);
});

describe("installing", () => {
  const OWN = { Stop: [{ hooks: [{ type: "command", command: "./mine" }] }] };
  const fresh = () => new Sandbox({ agents: [], unborn: true });
  const enable = (sandbox, ...options) => sandbox.turnbook(["enable", "--agent", "factory-droid", ...options]);

  test.each([
    ["hooks.json", OWN],
    ["hooks.json", { hooks: OWN }],
    ["hooks/hooks.json", { hooks: OWN }],
    ["settings.json", { model: "x", hooks: OWN }],
  ])("hooks join those in %s in their own shape, and hide none", (name, content) => {
    const sandbox = fresh();
    const file = `.factory/${name}`;
    sandbox.write(file, JSON.stringify(content));
    enable(sandbox);
    const written = JSON.parse(sandbox.read(file));
    expect((content.hooks ? written.hooks : written).Stop).toHaveLength(2);
    expect(existsSync(join(sandbox.repo, ".factory/hooks.json"))).toBe(name === "hooks.json");
    expect(sandbox.json(["doctor"]).ok).toBe(true);
    sandbox.turnbook(["disable"]);
    expect(sandbox.read(file)).toBe(JSON.stringify(content));
  });

  test("with no hooks yet they go into a new hooks.json, and doctor warns once that hides others", () => {
    const sandbox = fresh();
    const [hooks, settings] = ["hooks.json", "settings.json"].map((name) => join(sandbox.home, ".factory", name));
    enable(sandbox, "--user");
    expect(JSON.parse(sandbox.read(hooks)).PreToolUse).toMatchObject([{ matcher: "*" }]);
    sandbox.write(settings, `// mine\n${JSON.stringify({ hooks: OWN })}`);
    expect(sandbox.turnbook(["doctor"])).toContain(`may hide the hooks in ${settings}`);
    sandbox.turnbook(["disable", "--user"]);
    expect(existsSync(hooks)).toBe(false);
  });

  test("doctor finds our hooks hidden by a later hooks.json, and disable clears both files after the fix", () => {
    const sandbox = fresh();
    const settings = JSON.stringify({ hooks: OWN });
    sandbox.write(".factory/settings.json", settings);
    enable(sandbox);
    sandbox.write(".factory/hooks.json", "{}");
    expect(sandbox.run(BINARY, ["doctor"]).status).toBe(1);
    sandbox.turnbook(["doctor", "--fix"]);
    sandbox.turnbook(["disable"]);
    expect([sandbox.read(".factory/settings.json"), sandbox.read(".factory/hooks.json")]).toEqual([settings, "{}"]);
  });

  test("settings that cannot be read may hold hooks, so nothing is installed", () => {
    const sandbox = fresh();
    sandbox.write(".factory/settings.json", '{ "hooks": {');
    const { status, stderr } = sandbox.run(BINARY, ["enable", "--agent", "factory-droid"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("settings.json:1:")]);
    expect(existsSync(join(sandbox.repo, ".factory/hooks.json"))).toBe(false);
  });

  test.each(["hooksDisabled", "allowManagedHooksOnly"])("doctor reports %s", (key) => {
    const sandbox = fresh();
    enable(sandbox);
    sandbox.write(join(sandbox.home, ".factory/settings.json"), JSON.stringify({ [key]: true }));
    expect(sandbox.run(BINARY, ["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining(key) });
  });
});

test("a Task hook without an id counts once when it is repeated, and twin calls count twice", () => {
  const sandbox = new Sandbox({ agents: ["factory-droid"] });
  sandbox.turnbook(["budget", "set", "--max-spawns", "9"]);
  const { hook, say } = droid(sandbox);
  const spawnsAfter = (prompt, ...ids) => {
    say("assistant", ids.map((id) => ({ type: "tool_use", id, name: "Task", input: { prompt } })));
    for (const _ of [1, 2]) hook("PreToolUse", { tool_name: "Task", tool_input: { prompt } });
    return sandbox.json(["budget", "s1"]).sessions[0].spawns;
  };
  say("user", "Delegate");
  expect(spawnsAfter("Look", "t1")).toBe(1);
  say("user", [{ type: "tool_result", tool_use_id: "t1", content: "Started" }]);
  expect(spawnsAfter("Look", "t2")).toBe(2);
  expect(spawnsAfter("Count", "t3", "t4")).toBe(4);
});

test("lines that are written after the last hook reach the checkpoint, though the total stands still", () => {
  const sandbox = new Sandbox({ agents: ["factory-droid"] });
  const { hook, say } = droid(sandbox);
  say("user", "Add a");
  sandbox.write("a.txt", "a\n");
  hook("PostToolUse", { tool_name: "Create", tool_input: { file_path: "a.txt" } });
  hook("Stop");
  say("assistant", "Written late");
  sandbox.commit("Add a");
  expect(sandbox.turnbook(["explain", "--transcript"])).toContain("Written late");
});
