import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { reasonOf } from "../support/budget.ts";
import { OpenCodeDatabase, unfinished } from "../support/opencode-database.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const TOKENS = { input: 100, output: 7, reasoning: 3, cache: { read: 0, write: 0 } };

/** A session in its first turn. `answer` stores a model call of 100 tokens in and 10 out. */
function start(...caps) {
  const sandbox = new Sandbox({ agents: ["opencode"] });
  if (caps.length > 0) sandbox.turnbook(["budget", "set", ...caps]);
  const database = new OpenCodeDatabase(sandbox.home);
  let count = 0;
  const message = (role, parts, fields) => ({
    info: { id: `msg_${1000 + count++}`, role, time: { created: Date.now(), completed: Date.now() }, ...fields },
    parts,
  });
  const hook = (event, fields, sessionID = "ses_main") =>
    sandbox.hook("opencode", event, { sessionID, directory: sandbox.repo, ...fields });
  const say = (parts, session = "ses_main") => {
    const said = message("user", parts);
    hook("chat.message", { messageID: said.info.id, parts }, session);
    database.putMessage(session, said);
  };
  const answer = (parts = [], session = "ses_main", fields = {}) => {
    const said = message("assistant", [{ type: "step-start" }, ...parts], {
      modelID: "gpt-4.1",
      tokens: TOKENS,
      ...fields,
    });
    database.putMessage(session, said);
    return said;
  };
  const begin = (id, parentID) => {
    database.addSession({ id, parentID, title: "Help (@general subagent)", agent: "general", time: { created: 1 } });
    say([{ type: "text", text: "Do the work" }], id);
  };
  begin("ses_main");
  return { sandbox, database, hook, say, answer, begin };
}

test("a call counts when its tokens arrive, and one that a crash left unfinished holds up no other", () => {
  const { sandbox, database, answer } = start();
  const slow = answer();
  database.putMessage("ses_main", unfinished(slow));
  expect(sandbox.sessions()[0].token_usage).toBeNull();
  database.putMessage("ses_main", slow);
  database.putMessage("ses_main", unfinished(answer()));
  for (let i = 0; i < 450; i++) answer();
  expect(sandbox.sessions()[0].token_usage).toMatchObject({
    input_tokens: 45_100,
    output_tokens: 4510,
    unknown_calls: 1,
  });
});

test("a subagent is placed by the database alone, with or without hooks of its own", () => {
  const { sandbox, database, hook, answer, begin } = start();
  begin("ses_child", "ses_main");
  database.addSession({ id: "ses_silent", parentID: "ses_child", time: { created: 1 } });
  answer([], "ses_silent");
  hook("session.idle", { failed: true }, "ses_child");
  expect(sandbox.sessions()).toMatchObject([{
    total_token_usage: { input_tokens: 100 },
    tasks: [
      { task_id: "ses_child", subagent_type: "general", task_description: "Help", state: "lost" },
      { task_id: "ses_silent", parent_id: "ses_child" },
    ],
  }]);
});

test("compaction, and a message that OpenCode wrote itself, open no turn", () => {
  const { sandbox, database, hook, say, answer } = start();
  answer();
  hook("session.idle");
  const info = { id: "msg_1001x", role: "user", time: { created: Date.now() } };
  database.putMessage("ses_main", { info, parts: [{ type: "compaction" }] });
  say([{ type: "text", text: "A task has finished", synthetic: true }]);
  answer();
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 1, state: "wake_up", token_usage: { api_call_count: 2 } }]);
});

test("a prompt that repeats one from before the hooks opens a turn of its own", () => {
  const { sandbox, database, say, answer } = start();
  const parts = [{ type: "text", text: "Go on" }];
  database.addSession({ id: "ses_old", time: { created: 1 } });
  database.putMessage("ses_old", { info: { id: "msg_0", role: "user", time: { created: 2 } }, parts });
  answer([], "ses_old");
  say(parts, "ses_old");
  expect(sandbox.sessions().find(({ session_id }) => session_id === "ses_old").turn_count).toBe(2);
});

test("calls that a provider gives the same id are told apart, and a patch names its files", () => {
  const { sandbox, hook } = start();
  const edit = (tool, args, path, content) => {
    hook("tool.execute.before", { tool, callID: "call_0", args });
    sandbox.write(path, content);
    hook("tool.execute.after", { tool, callID: "call_0", args });
    sandbox.commit("Edit");
    return sandbox.explain().flatMap(({ files_touched }) => files_touched);
  };
  for (const content of ["one\n", "two\n"]) {
    expect(edit("write", { filePath: "a.txt", content }, "a.txt", content)).toEqual(["a.txt"]);
  }
  const patchText = "*** Begin Patch\n*** Add File: b.txt\n+b\n*** End Patch";
  expect(edit("apply_patch", { patchText }, "b.txt", "b\n")).toEqual(["b.txt"]);
});

test("a follow-up is no new spawn, unless OpenCode does not know its id; a spent budget refuses it too", () => {
  const { hook, answer, begin } = start("--max-spawns", "1", "--max-tokens", "100");
  const task = (callID, args) => reasonOf(hook("tool.execute.before", { tool: "task", callID, args }));
  expect(task("call_1", {})).toBeNull();
  begin("ses_child", "ses_main");
  hook("session.idle", {}, "ses_child");
  expect(task("call_2", { task_id: "ses_child" })).toBeNull();
  expect(task("call_3", { task_id: "ses_made_up" })).toBe("spawn_limit");
  answer([], "ses_child");
  expect(task("call_4", { task_id: "ses_child" })).not.toBeNull();
  expect(hook("tool.execute.before", { tool: "read", callID: "call_5" }, "ses_child")).toContain("Turnbook refused");
  expect(hook("tool.execute.before", { tool: "read", callID: "call_6" })).toBe("");
});

test("a checkpoint holds the conversation once, without injected context or bookkeeping", () => {
  const { sandbox, hook, say, answer } = start();
  say([{ type: "text", text: "Read it" }, { type: "text", text: "An attached file", synthetic: true }]);
  const state = {
    status: "completed",
    input: { command: "true" },
    output: "It worked",
    metadata: { output: "It worked" },
  };
  answer([{ type: "tool", tool: "bash", callID: "call_1", state }, { type: "step-finish", tokens: TOKENS }]);
  answer([{ type: "text", text: "Done." }, { type: "patch", files: ["other.txt"] }]);
  hook("session.idle");
  sandbox.commit("Save", { env: { TURNBOOK_OPENCODE_SESSION: "ses_main" } });
  const kept = sandbox.checkpointFile(sandbox.explain()[0].checkpoint_id, "0/transcript.jsonl");
  expect(kept).not.toMatch(/attached|step-finish|other\.txt/);
  for (const text of [kept, sandbox.turnbook(["explain", "--transcript"])]) {
    expect(text.match(/bash|It worked|Done\./g)).toEqual(["bash", "It worked", "Done."]);
  }
});

test("a damaged database is a fault that doctor names, and the hooks are still recorded", () => {
  const sandbox = new Sandbox({ agents: ["opencode"] });
  sandbox.write(join(sandbox.home, ".local/share/opencode/opencode.db"), "Not a database. ".repeat(100));
  const parts = [{ type: "text", text: "Go" }];
  sandbox.hook("opencode", "chat.message", { sessionID: "ses_a", directory: sandbox.repo, messageID: "msg_1", parts });
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 1, token_usage: null }]);
  expect(sandbox.faults()[0]).toMatch(/^opencode transcript: cannot read .*opencode\.db/);
  expect(sandbox.run(BINARY, ["doctor"], { env: { OPENCODE_PURE: "1" } }).stdout).toMatch(/opencode +cannot read/);
});

test("doctor warns of a variable that keeps the plugin out, and disable leaves nothing behind", () => {
  const sandbox = new Sandbox({ agents: ["opencode"], unborn: true });
  expect(sandbox.run(BINARY, ["doctor"], { env: { OPENCODE_PURE: "1" } }).stdout).toContain("OPENCODE_PURE is set");
  sandbox.turnbook(["enable", "--agent", "opencode", "--user"]);
  for (const level of [["--user"], []]) sandbox.turnbook(["disable", "--agent", "opencode", ...level]);
  expect([join(sandbox.repo, ".opencode"), join(sandbox.home, ".config")].filter(existsSync)).toEqual([]);
});
