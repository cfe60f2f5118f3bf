import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { titleCommand, wrappedBy } from "../../adapters/agents/antigravity/title-slot.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const ID = "11111111-1111-4111-8111-111111111111";

function snapshot(total, input, output, { fill = 90_000, id = ID } = {}) {
  const current_usage = { input_tokens: input, output_tokens: output };
  const context_window = { total_input_tokens: fill, total_output_tokens: total, current_usage };
  return JSON.stringify({ conversation_id: id, email: "person@example.com", context_window });
}

/** A conversation whose steps have no token fields unless they are given. */
function conversation() {
  const sandbox = new Sandbox({ agents: ["antigravity"] });
  const transcriptPath = join(
    sandbox.home,
    `.gemini/antigravity-cli/brain/${ID}/.system_generated/logs/transcript_full.jsonl`,
  );
  const common = { conversationId: ID, transcriptPath, cwd: sandbox.repo, modelName: "gemini-3.8-flash-low" };
  const hook = (event, fields) => sandbox.hook("antigravity", event, { ...common, ...fields });
  const steps = [];
  const save = () => sandbox.write(transcriptPath, steps.map((step) => `${JSON.stringify(step)}\n`).join(""));
  const step = (type, fields) => {
    steps.push({ step_index: steps.length, type, created_at: new Date().toISOString(), ...fields });
    save();
  };
  return {
    sandbox,
    steps,
    save,
    prompt(content = "Go") {
      step("USER_INPUT", { content });
      hook("PreInvocation", { invocationNum: 0, initialNumSteps: steps.length });
    },
    call: (tokens) => step("PLANNER_RESPONSE", tokens),
    edit(name) {
      sandbox.write(name, `${name}\n`);
      hook("PostToolUse", { stepIdx: steps.length, toolCall: { name: "write_file", args: { Path: name } } });
    },
    stop: () => hook("Stop", { fullyIdle: true }),
    title: (...figures) => expect(sandbox.hook("antigravity", "title", snapshot(...figures))).toBe(""),
    usage: () => sandbox.sessions()[0].token_usage,
  };
}

describe("tokens", () => {
  const SAMPLED = { input_tokens: 3500, output_tokens: 300, api_call_count: 2, unknown_calls: 0, estimated: true };

  test("over many turns each sample stands in for one call, and figures for old steps replace them all", () => {
    const { prompt, call, stop, title, usage, steps, save } = conversation();
    for (let turn = 1; turn <= 5; turn++) {
      prompt(`Turn ${turn}`);
      call();
      title(10 * turn, 100 + turn, 10);
      stop();
    }
    expect(usage()).toMatchObject({ input_tokens: 515, output_tokens: 50, api_call_count: 5, unknown_calls: 0 });
    for (const step of steps) if (step.type === "PLANNER_RESPONSE") step.input_tokens = 7;
    save();
    expect(usage()).toMatchObject({ input_tokens: 35, api_call_count: 5, estimated: false });
  });

  test("snapshots reach the checkpoint and its session once, the one after Stop included", () => {
    const { sandbox, prompt, call, edit, stop, title } = conversation();
    prompt();
    call();
    title(100, 1000, 100);
    title(100, 1000, 100, { fill: 95_000 });
    edit("a.txt");
    call();
    stop();
    title(300, 2500, 200);
    sandbox.commit("Add a");
    const id = sandbox.git(["log", "-1", "--format=%(trailers:key=Turnbook-Checkpoint,valueonly)"]).trim();
    for (const file of ["metadata.json", "0/metadata.json"]) {
      expect(JSON.parse(sandbox.checkpointFile(id, file)).token_usage).toMatchObject(SAMPLED);
    }
  });

  test("a snapshot after Stop joins its turn's checkpoint, though the next prompt follows at once", () => {
    const { sandbox, prompt, call, edit, stop, title, usage } = conversation();
    prompt();
    call();
    title(100, 1000, 100);
    edit("a.txt");
    sandbox.commit("Add a");
    call();
    stop();
    title(300, 2500, 200);
    prompt("More");
    call();
    title(350, 4000, 50);
    stop();
    expect(sandbox.explain()[0].token_usage).toMatchObject(SAMPLED);
    expect(usage()).toMatchObject({ input_tokens: 7500, output_tokens: 350, api_call_count: 3 });
  });

  test("a call counts once whether its step or its snapshot is read first, and one that no snapshot shows is unknown", () => {
    const { prompt, call, title, usage } = conversation();
    prompt();
    title(100, 1000, 100);
    expect(usage()).toMatchObject({ api_call_count: 1, unknown_calls: 0 });
    call();
    call();
    expect(usage()).toMatchObject({ api_call_count: 2, unknown_calls: 1 });
    title(300, 2500, 200);
    expect(usage()).toMatchObject(SAMPLED);
  });

  const MEASURED = { input_tokens: 900, output_tokens: 90, api_call_count: 1, unknown_calls: 0, estimated: false };

  test("beside a transcript with tokens, early, late and context-fill snapshots change nothing", () => {
    const { sandbox, prompt, call, edit, stop, title, usage } = conversation();
    prompt();
    title(100, 1000, 100);
    expect(usage().input_tokens).toBe(1000);
    call({ input_tokens: 900, output_tokens: 90 });
    edit("a.txt");
    stop();
    sandbox.commit("Add a");
    title(300, 2500, 200);
    title(300, 2500, 200, { fill: 500_000 });
    prompt("More");
    title(400, 3000, 100);
    expect(usage()).toMatchObject(MEASURED);
    expect(sandbox.explain()[0].token_usage).toMatchObject(MEASURED);
  });

  test("tokens that a transcript gains later replace the snapshots in the checkpoint too", () => {
    const { sandbox, steps, save, prompt, call, edit, stop, title } = conversation();
    prompt();
    call();
    title(100, 1000, 100);
    edit("a.txt");
    stop();
    sandbox.commit("Add a");
    expect(sandbox.explain()[0].token_usage.input_tokens).toBe(1000);
    Object.assign(steps[1], { input_tokens: 900, output_tokens: 90 });
    save();
    expect(sandbox.explain()[0].token_usage).toMatchObject(MEASURED);
  });

  test("turns from before an upgrade keep their snapshots", () => {
    const { prompt, call, stop, title, usage } = conversation();
    prompt();
    call();
    title(100, 1000, 100);
    stop();
    prompt("More");
    title(190, 900, 90);
    call({ input_tokens: 900, output_tokens: 90 });
    expect(usage()).toMatchObject({ input_tokens: 1900, output_tokens: 190, api_call_count: 2, unknown_calls: 0 });
  });

  test.each([["shown before the first hook", true], ["only in the first total", false]])(
    "a resumed conversation is not charged for a past that is %s",
    (_, isShown) => {
      const { prompt, title, usage } = conversation();
      if (isShown) title(5000, 9000, 400);
      prompt();
      if (isShown) title(5000, 9000, 400, { fill: 1 });
      title(5100, 1000, 100);
      title(5300, 2500, 200);
      expect(usage()).toMatchObject(SAMPLED);
    },
  );

  test("streaming, snapshots out of order and a counter that goes back count each call once and never subtract", () => {
    const { prompt, title, usage } = conversation();
    prompt();
    title(40, 1000, 40);
    title(100, 1000, 100);
    title(40, 1000, 40);
    title(300, 2500, 200);
    expect(usage()).toMatchObject(SAMPLED);
    title(20, 700, 20);
    title(50, 800, 30);
    expect(usage()).toMatchObject({ input_tokens: 5000, output_tokens: 350, api_call_count: 4 });
  });
});

describe("the hook", () => {
  const folderOf = (sandbox) => join(sandbox.home, ".cache/turnbook/antigravity-titles");
  const fresh = () => {
    const sandbox = new Sandbox({ agents: [], unborn: true });
    sandbox.env.XDG_CACHE_HOME = join(sandbox.home, ".cache");
    return sandbox;
  };

  test("keeps only counts, privately and outside any repository, and drops repeats and garbage", () => {
    const sandbox = fresh();
    const inputs = [
      snapshot(1, 2, 1),
      snapshot(1, 2, 1),
      "",
      "{",
      "[]",
      snapshot(-1, 2, 1),
      snapshot(1, 2, 1, { id: "../x" }),
    ];
    for (const input of inputs) expect(sandbox.hook("antigravity", "title", input, { cwd: sandbox.home })).toBe("");
    expect(readdirSync(folderOf(sandbox)).filter((name) => name[0] !== ".")).toEqual([`${ID}.jsonl`]);
    const file = join(folderOf(sandbox), `${ID}.jsonl`);
    expect(JSON.parse(sandbox.read(file))).toEqual({ at: expect.any(Number), total: 1, call: [2, 0, 0, 1] });
    expect(statSync(file).mode & 0o077).toBe(0);
  });

  test("prunes conversations that have been silent for two weeks", () => {
    const sandbox = fresh();
    const [old, recent] = ["old", "recent"].map((name) => join(folderOf(sandbox), `${name}.jsonl`));
    for (const file of [old, recent]) sandbox.write(file, "");
    utimesSync(old, 0, Date.now() / 1000 - 15 * 86_400);
    sandbox.hook("antigravity", "title", snapshot(1, 2, 1));
    expect([old, recent].map(existsSync)).toEqual([false, true]);
  });

  test("runs a wrapped command that fails, even when the cache cannot be written, and exits 0", () => {
    const sandbox = fresh();
    sandbox.write(join(sandbox.home, ".cache"), "a file");
    const input = snapshot(1, 2, 1);
    const result = sandbox.run(BINARY, ["hook", "antigravity", "title", "--wrap", "cat; exit 3"], { input });
    expect(result).toMatchObject({ status: 0, stdout: input, stderr: "" });
  });
});

describe("the slot", () => {
  const ORIGINAL = `printf '%s' 'it'"'"'s '; cat # $HOME \\`;

  function withSettings(text) {
    const sandbox = new Sandbox({ agents: [], unborn: true });
    const file = join(sandbox.home, ".gemini/antigravity-cli/settings.json");
    if (text !== undefined) sandbox.write(file, text);
    return {
      sandbox,
      file,
      enable: (...options) => sandbox.turnbook(["enable", "--agent", "antigravity", ...options]),
      giveBack: (options) => sandbox.turnbook(["disable", "--agent", "antigravity", "--global"], options),
      command: () => JSON.parse(sandbox.read(file)).title.command,
      finding: () => sandbox.json(["doctor"]).checks.find(({ message }) => message.includes("title feed")),
    };
  }
  const titled = (command) => JSON.stringify({ theme: "dark", title: { type: "command", command } });

  test("any command can be read back from the text that wraps it", async () => {
    const unit = fc.constantFrom(..."a'\"\\ \n;$|é", "--wrap ", "'\\''");
    await fc.assert(fc.property(fc.string({ unit, minLength: 1 }), (text) => wrappedBy(titleCommand(text)) === text), {
      seed: 1,
    });
  });

  test("a command with quotes is wrapped once, gets the same stdin with or without the binary, and comes back", () => {
    const { sandbox, file, enable, giveBack, command } = withSettings(titled(ORIGINAL));
    expect(enable()).toContain("title command");
    const wrapped = command();
    expect(enable()).not.toContain("title command");
    expect(command()).toBe(wrapped);

    const input = `${snapshot(1, 2, 1)}\n\n`;
    const expected = { status: 0, stdout: `it's ${input}`, stderr: "" };
    expect(sandbox.run("sh", ["-c", wrapped], { input })).toMatchObject(expected);
    // The undo record goes with the binary.
    rmSync(join(sandbox.home, ".turnbook"), { recursive: true });
    expect(sandbox.run("sh", ["-c", wrapped], { input })).toMatchObject(expected);

    giveBack({ cwd: sandbox.home });
    expect(sandbox.read(file)).toBe(titled(ORIGINAL));
  });

  test("disable leaves a bare slot, and --global gives the file back byte for byte", () => {
    const text = '\uFEFF{\r\n  // mine\r\n  "theme": "dark",\r\n}\r\n';
    const { sandbox, file, enable, giveBack } = withSettings(text);
    enable();
    sandbox.turnbook(["disable"]);
    expect(sandbox.read(file)).toContain("hook antigravity title");
    giveBack();
    expect(sandbox.read(file)).toBe(text);
  });

  test("a command that somebody changed is neither wrapped again nor removed", () => {
    const changed = titled(`${titleCommand("date")} | tr a-z A-Z`);
    const { sandbox, file, enable, giveBack } = withSettings(changed);
    enable();
    expect(giveBack()).toContain("alone");
    expect(sandbox.read(file)).toBe(changed);
  });

  test("settings that are broken or hold another kind of title are left alone, and the hooks are still installed", () => {
    for (const text of ["{ broken", '{ "title": "plain" }', '{ "title": { "type": "text" } }']) {
      const { sandbox, file } = withSettings(text);
      const { status, stderr } = sandbox.run(BINARY, ["enable", "--agent", "antigravity"]);
      expect([status, sandbox.read(file)]).toEqual([0, text]);
      expect(stderr).toContain("the title command was left alone");
      expect(sandbox.read(".agents/hooks.json")).toContain("PreInvocation");
    }
  });

  test("doctor tells not installed, missing and configured apart, and enable repairs a missing slot", () => {
    const { sandbox, file, enable, finding } = withSettings();
    enable("--no-title");
    expect(existsSync(file)).toBe(false);
    expect(finding()).toMatchObject({ level: "ok", message: expect.stringContaining("not installed") });
    sandbox.write(file, "{}");
    expect(finding()).toMatchObject({ level: "warning", message: expect.stringContaining("missing") });
    enable();
    expect(finding()).toMatchObject({ level: "ok", message: "title feed configured" });
  });
});
