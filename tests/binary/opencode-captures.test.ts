import { describe, expect, test } from "bun:test";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { reasonOf } from "../support/budget.ts";
import { served } from "../support/capture-checks.ts";
import { capturesOf } from "../support/captures.ts";
import { Sandbox } from "../support/sandbox.ts";

const CAPTURES = capturesOf("opencode");

/** Each recording's top-level sessions, newest first, by the scripts that they followed. */
const EXPECTED = {
  "a-anthropic-wire": [{ files: ["new.txt"] }],
  "b-edit-commit": [{ files: ["README.md", "new.txt"], commits: true }],
  "c-subagent": [{ files: ["child.txt"], commits: true, task: "CHILD" }],
  "d-deny-subtask-command": [{ scripts: [] }],
  "e-fork": [{ scripts: ["AGAIN"] }, { scripts: ["MAIN"] }],
  "e-resume": [{ scripts: ["MAIN", "AGAIN"], turns: 2 }],
  "g-api-error": [{ files: ["new.txt"] }],
};

function start() {
  const sandbox = new Sandbox({ agents: ["opencode"] });
  sandbox.write("README.md", "hello\n");
  sandbox.write("sub/kept.txt", "kept\n");
  sandbox.commit("Prepare");
  return sandbox;
}

/** Plays a recording to the installed plugins, and gives their refusals. */
function play(sandbox, text, { userToo = false, env } = {}) {
  const plugins = [join(sandbox.repo, ".opencode/plugins/turnbook.js")];
  if (userToo) {
    sandbox.turnbook(["enable", "--agent", "opencode", "--user"]);
    plugins.push(join(sandbox.home, ".config/opencode/plugins/turnbook.js"));
  }
  const player = join(import.meta.dirname, "../support/opencode-player.ts");
  return sandbox.must(process.execPath, [player, ...plugins], { input: text.replaceAll("/repo", sandbox.repo), env });
}

describe.each([["in the repository", false], ["at both levels, so that each hook comes twice", true]])(
  "with the plugin %s",
  (_, userToo) => {
    test.each(CAPTURES)("the recording %s gives what the API served, to the right owners", (name, text) => {
      const sandbox = start();
      expect(play(sandbox, text, { userToo })).toBe("");
      const { ledger, sessions: exported } = JSON.parse(text);
      const usageOf = (...scripts) => served(ledger.filter(({ who }) => scripts.includes(who)));
      const expected = EXPECTED[name] ?? [{}];
      const sessions = sandbox.sessions();

      expect(sessions).toMatchObject(expected.map(({ scripts = ["MAIN"], turns = 1, files = [], task }) => ({
        state: "ended",
        turn_count: turns,
        files_touched: files,
        token_usage: scripts.length > 0 ? usageOf(...scripts) : null,
        tasks: task
          ? [{
            subagent_type: "general",
            task_description: "Write a file",
            state: "finished",
            files_touched: files,
            token_usage: usageOf(task),
          }]
          : [],
      })));
      const ids = sessions.flatMap(({ session_id, tasks }) => [session_id, ...tasks.map(({ task_id }) => task_id)]);
      expect(ids.sort()).toEqual(exported.map(({ info }) => info.id).sort());
      const { commits, files } = expected[0];
      expect(sandbox.explain()).toMatchObject(
        commits ? [{ files_touched: files, token_usage: usageOf("MAIN", "CHILD") }] : [],
      );
      expect(sandbox.json(["usage", "--all"]).total).toMatchObject(usageOf("MAIN", "CHILD", "AGAIN"));
      expect(sandbox.faults()).toEqual([]);
    });
  },
);

const recording = (name) => Object.fromEntries(CAPTURES)[name];

test.each(["d-deny", "d-deny-subtask-command"])("the plugin throws the budget's refusal of the task in %s", (name) => {
  const sandbox = start();
  sandbox.turnbook(["budget", "set", "--max-spawns", "1"]);
  const sessionID = JSON.parse(recording(name)).sessions[0].info.id;
  sandbox.hook("opencode", "tool.execute.before", { sessionID, tool: "task", callID: "call_earlier" });
  expect(reasonOf(play(sandbox, recording(name)))).toBe("spawn_limit");
});

test.each([
  ["is gone", null],
  ["crashes", "#!/bin/sh\nkill -9 $$\n"],
  ["prints something else", "#!/bin/sh\necho nonsense; exit 2\n"],
])("the plugin refuses nothing when the executable %s", (_, script) => {
  const sandbox = start();
  const executable = join(sandbox.home, ".turnbook/bin/turnbook");
  rmSync(executable);
  if (script) {
    sandbox.write(executable, script);
    chmodSync(executable, 0o755);
  }
  expect(play(sandbox, recording("c-subagent"))).toBe("");
  expect(sandbox.git(["show", "HEAD:child.txt"])).toBe("text");
});

test("the plugin records when OpenCode runs with a variable that would turn the executable into Bun", () => {
  const sandbox = start();
  play(sandbox, recording("a-plain"), { env: { BUN_BE_BUN: "1" } });
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 1 }]);
});

test("the plugin throws nothing at arguments of another shape", () => {
  const events = [
    "plugin.init",
    "chat.message",
    "tool.execute.before",
    "shell.env",
    "event:session.created",
    "dispose",
  ];
  const hooks = events.map((event) => ({ event, at: 0, payload: {} }));
  expect(play(start(), JSON.stringify({ hooks, sessions: [] }))).toBe("");
});
