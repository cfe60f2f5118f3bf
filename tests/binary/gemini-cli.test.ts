import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { reasonOf } from "../support/budget.ts";
import { GeminiSession } from "../support/gemini-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

function start(...caps) {
  const sandbox = new Sandbox({ agents: ["gemini-cli"] });
  if (caps.length > 0) sandbox.turnbook(["budget", "set", ...caps]);
  return { sandbox, session: new GeminiSession(sandbox).prompt("Do the work") };
}

const delegation = (prompt) => ["invoke_agent", { agent_name: "generalist", prompt }];

/** Starts subagents in one response. */
function delegate(parent, ...tasks) {
  const finish = parent.ask(...tasks.map(delegation));
  for (const task of tasks) parent.before(...delegation(task));
  return { finish, children: tasks.map((task) => new GeminiSession(parent.sandbox, { parent, task })) };
}

test("what parallel subagents change with commands is on the one that ran the command", () => {
  const { sandbox, session } = start();
  const { children: [one, two] } = delegate(session, "First", "Second");
  const waiting = two.ask(["run_shell_command", { command: "sleep 1" }]);
  one.shell("echo 1 > one.txt");
  waiting();
  two.write("large.txt", "A line.\n".repeat(20_000)).shell("echo 2 > two.txt");
  for (const child of [one, two]) child.use("complete_task", {});
  session.stop();
  expect(sandbox.sessions()[0].tasks).toMatchObject([
    { task_id: one.id, task_description: "First", state: "finished", files_touched: ["one.txt"] },
    { task_id: two.id, task_description: "Second", state: "finished", files_touched: ["large.txt", "two.txt"] },
  ]);
});

test("a subagent that ends without handing in a result is lost, and its parent goes on", () => {
  const { sandbox, session } = start();
  const { finish, children: [child] } = delegate(session, "Try");
  child.write("a.txt", "a\n");
  finish({ agentId: child.id });
  session.write("b.txt", "b\n");
  expect(sandbox.sessions()).toMatchObject([{ state: "active", tasks: [{ state: "lost", files_touched: ["a.txt"] }] }]);
});

test("a subagent that is out of budget is refused all but its report, and its parent only more subagents", () => {
  const { session } = start("--max-tokens", "200");
  const { finish, children: [child] } = delegate(session, "Spend");
  const attempt = (who, ...call) => {
    who.ask(call);
    return who.before(...call);
  };
  expect(attempt(child, "read_file", { file_path: "a" })).toBe("");
  expect(JSON.parse(attempt(child, "read_file", { file_path: "b" }))).toEqual({
    decision: "deny",
    reason: expect.stringContaining("Turnbook refused"),
  });
  expect(attempt(child, "complete_task", {})).toBe("");
  finish({ agentId: child.id });
  expect(attempt(session, "read_file", { file_path: "b" })).toBe("");
  expect(attempt(session, ...delegation("More"))).toContain("deny");
});

test("identical delegations in one response count as a spawn each, however often their hooks come", () => {
  const { session } = start("--max-spawns", "2");
  const finish = session.ask(delegation("Same"), delegation("Same"));
  expect([1, 2, 3].map(() => session.before(...delegation("Same")))).toEqual(["", "", ""]);
  finish();
  session.ask(delegation("Same"));
  expect(reasonOf(session.before(...delegation("Same")))).toBe("spawn_limit");
});

test("compression and rewinds take no call away, and what Gemini CLI says in the user's name opens no turn", () => {
  const { sandbox, session } = start();
  const { id } = session.answer("First");
  sandbox.append(session.transcript, { $patch: { removeIds: [id] } }, { $rewindTo: id });
  session.log({ type: "user", content: [{ text: "<state_snapshot>So far</state_snapshot>" }] });
  session.log({ type: "gemini", content: [{ text: "Got it." }] });
  session.log({ type: "user", content: [{ text: "Please continue." }] });
  session.stop().prompt("Do the work").stop();
  expect(sandbox.sessions()).toMatchObject([{
    turn_count: 2,
    token_usage: { input_tokens: 300, output_tokens: 30, api_call_count: 3, unknown_calls: 0 },
  }]);
});

test("what the person changes between two commands that no transcript shows is not the session's", () => {
  const { sandbox, session } = start();
  const run = (command) => {
    session.before("run_shell_command", { command });
    session.run(command);
    session.hook("AfterTool", { tool_name: "run_shell_command", tool_input: { command } });
  };
  run("echo a > a.txt");
  sandbox.must("sh", ["-c", "sleep 0.03; echo mine > mine.txt; sleep 0.03"]);
  run("echo b > b.txt");
  session.stop();
  expect(sandbox.sessions()[0].files_touched).toEqual(["a.txt", "b.txt"]);
});

test("a session that began before the hooks gets its earlier turns, also when the new prompt repeats one", () => {
  const sandbox = new Sandbox({ agents: ["gemini-cli"] });
  const session = new GeminiSession(sandbox);
  for (const text of ["Go on", "And now this"]) {
    session.log({ type: "user", content: [{ text }] });
    session.answer("Done.");
  }
  session.prompt("Go on").write("a.txt", "a\n").stop();
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 3, state: "idle", token_usage: { api_call_count: 4 } }]);
});

test("an edit that failed or was denied links nothing", () => {
  const { sandbox, session } = start();
  const call = ["write_file", { file_path: "a.txt", content: "a\n" }];
  const finish = session.ask(call);
  session.before(...call);
  session.hook("AfterTool", { tool_name: call[0], tool_input: call[1], tool_response: { error: { message: "No" } } });
  finish({ status: "error" });
  session.stop();
  sandbox.write("a.txt", "a\n");
  sandbox.commit("The person's");
  expect(sandbox.explain()).toEqual([]);
});

test("a checkpoint holds the conversation once, without injected context or bookkeeping", () => {
  const { sandbox, session } = start();
  session.write("a.txt", "a\n").stop();
  sandbox.commit("Add a");
  const kept = sandbox.checkpointFile(sandbox.explain()[0].checkpoint_id, "0/transcript.jsonl");
  expect(kept).not.toMatch(/session_context|\$set|scheduled/);
  for (const text of [kept, sandbox.turnbook(["explain", "--transcript"])]) {
    expect(text.match(/write_file|It worked|Done\./g)).toEqual(["write_file", "It worked", "Done."]);
  }
});

test("enable keeps the other settings, and disable gives the files back, at both levels", () => {
  const sandbox = new Sandbox({ agents: [] });
  const original = '{\n  // Mine\n  "ui": { "theme": "dark" }\n}\n';
  sandbox.write(".gemini/settings.json", original);
  for (const level of [[], ["--user"]]) sandbox.turnbook(["enable", "--agent", "gemini-cli", ...level]);
  expect(sandbox.read(".gemini/settings.json")).toMatch(/Mine[^]*hook gemini-cli BeforeTool/);
  expect(sandbox.read(join(sandbox.home, ".gemini/settings.json"))).toContain("hook gemini-cli BeforeTool");
  for (const level of [["--user"], []]) sandbox.turnbook(["disable", "--agent", "gemini-cli", ...level]);
  expect(sandbox.read(".gemini/settings.json")).toBe(original);
  expect(existsSync(join(sandbox.home, ".gemini"))).toBe(false);
});

test("doctor names what makes Gemini CLI skip the hooks", () => {
  const { sandbox } = start();
  const doctor = (file, content) => {
    sandbox.write(join(sandbox.home, ".gemini", file), JSON.stringify(content));
    return sandbox.run(BINARY, ["doctor"]).stdout;
  };
  const untrusted = "until this folder is trusted";
  expect(doctor("trustedFolders.json", {})).toContain(untrusted);
  expect(doctor("trustedFolders.json", { [join(sandbox.base, "other")]: "TRUST_PARENT" })).not.toContain(untrusted);
  expect(doctor("trustedFolders.json", { [sandbox.base]: "TRUST_FOLDER", [sandbox.repo]: "DO_NOT_TRUST" }))
    .toContain(untrusted);
  expect(doctor("settings.json", { security: { folderTrust: { enabled: false } } })).not.toContain(untrusted);
  expect(doctor("settings.json", { hooksConfig: { enabled: false } })).toContain("runs no hooks");
  expect(doctor("settings.json", { hooksConfig: { disabled: ["turnbook"] } })).toContain("hooksConfig.disabled");
  expect(doctor("settings.json", {})).toContain("for subfolders too");
});
