import { expect, test } from "bun:test";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { CodexThread } from "../support/codex-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

/** A session in its first turn. */
function start(fields = {}) {
  const sandbox = new Sandbox({ agents: ["codex"] });
  const place = { repo: sandbox.repo, home: sandbox.home };
  const hook = (thread, event, fields) => sandbox.hook("codex", event, thread.payload(fields));
  const log = (thread, ...lines) => sandbox.append(thread.transcript, ...lines);
  const root = new CodexThread({ ...place, ...fields });
  log(root, root.meta());
  hook(root, "UserPromptSubmit", { prompt: "Work" });
  log(root, root.prompt("Work"), root.call());
  return { sandbox, place, root, hook, log };
}

const doctor = (sandbox, options) => sandbox.run(BINARY, ["doctor"], options).stdout;
const shell = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "exec-1" };

test("a turn that dies of an API error is over without a hook", () => {
  const { sandbox, root, log } = start();
  log(root, root.event("task_complete", { error: { message: "failed" } }));
  expect(sandbox.sessions()).toMatchObject([{ state: "idle", turn_count: 1 }]);
});

test("the transcript's note of a stop does not claim what the person changed after that stop", () => {
  const { sandbox, root, hook, log } = start();
  for (const event of ["PreToolUse", "PostToolUse", "Stop"]) hook(root, event, shell);
  log(root, root.event("task_complete"));
  sandbox.write("mine.txt", "by hand\n");
  sandbox.commit("Add mine");
  expect(sandbox.explain()).toEqual([]);
});

test("a command with no closing hook claims a write in the very millisecond in which it ended", () => {
  const { sandbox, root, hook, log } = start();
  hook(root, "PreToolUse", shell);
  sandbox.write("built.txt", "built\n");
  const timestamp = new Date(Math.floor(statSync(join(sandbox.repo, "built.txt")).ctimeMs)).toISOString();
  log(root, { ...root.item("CommandExecution", { id: shell.tool_use_id }), timestamp });
  hook(root, "Stop");
  expect(sandbox.sessions()).toMatchObject([{ files_touched: ["built.txt"] }]);
});

test("a subagent runs again after a follow-up, which has no hook, and is lost when Codex leaves", () => {
  const { sandbox, place, root, hook, log } = start();
  const child = new CodexThread({ ...place, parent: root });
  log(child, child.meta(), child.event("task_started"));
  hook(child, "SubagentStart");
  hook(child, "SubagentStop", { transcript_path: root.transcript, agent_transcript_path: child.transcript });
  log(child, child.event("task_complete"));
  expect(sandbox.sessions()).toMatchObject([{ tasks: [{ state: "finished" }] }]);

  child.turnId = "follow-up";
  log(child, child.event("task_started"));
  hook(root, "Stop");
  expect(sandbox.sessions()).toMatchObject([{ state: "awaiting_subagents", tasks: [{ state: "running" }] }]);
  hook(root, "SessionEnd");
  expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1, tasks: [{ state: "lost" }] }]);
});

test("a subagent that fired no hook is found in the folder of a later day", () => {
  const { sandbox, place, root, log } = start({ day: "2026/12/24" });
  const child = new CodexThread({ ...place, parent: root, id: "01a2d6db-effc-7fc0-9de2-62f165cf590c" });
  log(child, child.meta({ agent_path: "/root/writer" }), child.call());
  log(root, root.item("SubAgentActivity", { kind: "started", agent_thread_id: child.id }));
  expect(sandbox.sessions()).toMatchObject([{
    tasks: [{ task_id: child.id, task_description: "writer", token_usage: { input_tokens: 1000 } }],
  }]);
});

test("a call without figures is unknown, and a line that makes no sense costs only itself", () => {
  const { sandbox, root, log } = start();
  log(root, root.call({ input_tokens: "many" }), root.event("item_completed", { item: 5 }), root.call());
  expect(sandbox.sessions()).toMatchObject([{ token_usage: { input_tokens: 2000, unknown_calls: 1 } }]);
  expect(sandbox.faults()).toEqual([expect.stringContaining("skipped the line")]);
});

test("a patch that moves a file touches both names", () => {
  const { sandbox, root, hook } = start();
  const command = "*** Begin Patch\n*** Update File: README.md\n*** Move to: docs/about.md\n@@\n+More.\n*** End Patch";
  const patch = { tool_name: "apply_patch", tool_input: { command }, tool_use_id: "exec-1" };
  hook(root, "PreToolUse", patch);
  sandbox.git(["rm", "-q", "README.md"]);
  sandbox.write("docs/about.md", "A project.\nMore.\n");
  hook(root, "PostToolUse", patch);
  sandbox.commit("Move the page");
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["README.md", "docs/about.md"] }]);
});

test("a refusal has no key that would make Codex ignore it, and another server's spawn_agent is no delegation", () => {
  const { sandbox, root, hook } = start();
  sandbox.turnbook(["budget", "set", "--max-spawns", "1"]);
  const ask = (tool_name, tool_use_id) => hook(root, "PreToolUse", { tool_name, tool_use_id });
  expect([ask("collaborationspawn_agent", "1"), ask("mcp__farm__spawn_agent", "2")]).toEqual(["", ""]);
  expect(Object.keys(JSON.parse(ask("collaborationspawn_agent", "3")))).toEqual(["hookSpecificOutput"]);
});

test("disable gives back a hooks file byte for byte, at both levels", () => {
  const sandbox = new Sandbox({ agents: [] });
  const text = '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "notify" }] }] } }\r\n';
  const options = { env: { CODEX_HOME: join(sandbox.home, "elsewhere") } };
  for (const [file, ...level] of [[".codex/hooks.json"], [join(options.env.CODEX_HOME, "hooks.json"), "--user"]]) {
    sandbox.write(file, text);
    sandbox.turnbook(["enable", "--agent", "codex", ...level], options);
    // Codex knows an approved hook by its place in the list.
    expect(JSON.parse(sandbox.read(file)).hooks.Stop).toMatchObject([{ hooks: [{ command: "notify" }] }, {}]);
    sandbox.turnbook(["disable", "--agent", "codex", ...level], options);
    expect(sandbox.read(file)).toBe(text);
  }
});

test("doctor names an untrusted project, a worktree without hooks and a broken configuration", () => {
  const sandbox = new Sandbox({ agents: ["codex"] });
  const config = join(sandbox.home, ".codex/config.toml");
  expect(doctor(sandbox)).toContain("a project that is not trusted");
  expect(existsSync(config)).toBe(false);

  sandbox.write(config, `\uFEFFprojects.'${sandbox.repo}' = { trust_level = "trusted" } # mine\r\n`);
  sandbox.git(["worktree", "add", "-q", "--no-checkout", join(sandbox.base, "linked")]);
  expect(doctor(sandbox)).not.toContain("a project that is not trusted");
  expect(doctor(sandbox)).toContain(`no hooks in the worktree ${sandbox.base}/linked`);

  sandbox.write(config, 'token = "hunter2\n');
  expect(doctor(sandbox)).toContain(`cannot tell whether the hooks are trusted: ${config}`);
  expect(doctor(sandbox)).not.toContain("hunter2");
});

test("a subagent's stop that names only its parent's transcript adds no call of unknown size", () => {
  const sandbox = new Sandbox({ agents: ["codex"] });
  const fileOf = (id) => `${sandbox.home}/.codex/sessions/2026/01/01/rollout-${id}.jsonl`;
  const common = { session_id: "p", agent_id: "c", turn_id: "t", cwd: sandbox.repo };
  for (const input_tokens of [10, 20]) {
    sandbox.append(fileOf("c"), { type: "token_usage_record", payload: { usage: { input_tokens } } });
  }
  sandbox.hook("codex", "SubagentStart", { ...common, transcript_path: fileOf("c") });
  sandbox.hook("codex", "SubagentStop", { ...common, transcript_path: fileOf("p"), agent_transcript_path: null });
  expect(sandbox.sessions()).toMatchObject([{ total_token_usage: { input_tokens: 30, unknown_calls: 0 } }]);
});
