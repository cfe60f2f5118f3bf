import { expect, test } from "bun:test";
import { appendFileSync, chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { whileLocked } from "../support/locked-store.ts";
import { whileReadOnly } from "../support/read-only-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const doctor = (sandbox) => sandbox.run(BINARY, ["doctor"]).stdout;

test.each([
  ["empty", "", "empty hook input"],
  ["cut-off", '{"session_id": "s", "prompt": "my private wor', "cut off"],
  ["oversized", JSON.stringify({ session_id: "s", prompt: "private ".repeat(5 << 20) }), "oversized hook input"],
  ["foreign", '{"conversationId": "private"}', "not a Claude Code payload"],
  ["wrongly typed", '{"session_id": "s", "prompt": ["private"]}', "prompt is missing or invalid"],
  ["path-climbing", '{"session_id": "../../private"}', "session_id is missing or invalid"],
])("%s hook input is silent, loses nothing and is named by doctor without its content", (_, input, named) => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("Add a", "a.txt");
  const before = session.report();
  expect(sandbox.hook("claude-code", "UserPromptSubmit", input)).toBe("");
  expect(sandbox.sessions()).toEqual([before]);
  expect(doctor(sandbox)).toContain(named);
  expect(doctor(sandbox)).not.toContain("private");
  expect(sandbox.turnbook(["status"])).toContain(named);
  sandbox.turnbook(["doctor", "--fix"]);
  expect(sandbox.faults()).toEqual([]);
});

test("a malformed transcript line is skipped and named, and the lines around it count", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Go").call(1, 1);
  appendFileSync(session.transcript, '{"type": "assistant", "mess\n\r\n');
  session.call(2, 2).stop();
  expect(session.report().token_usage).toMatchObject({ input_tokens: 3, api_call_count: 2 });
  expect(doctor(sandbox)).toMatch(/skipped the line at byte \d+: malformed JSON/);
});

test("a prompt hook that meets a locked store counts once when the store is free", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  whileLocked(sandbox, () => session.prompt("Go"));
  expect(session.report()).toMatchObject({ state: "active", turn_count: 1 });
  session.call(10, 1).stop();
  expect(session.report()).toMatchObject({ state: "idle", turn_count: 1, token_usage: { input_tokens: 10 } });
  expect(doctor(sandbox)).toContain("database is locked");
});

test("an edit and its commit that meet a locked store are linked afterwards", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Add a").call(10, 1);
  whileLocked(sandbox, () => {
    session.write("a.txt", "a\n");
    sandbox.commit("Add a");
  });
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["a.txt"], token_usage: { input_tokens: 10 } }]);
});

test("a read-only store leaves the agent undisturbed, is named by doctor, and catches up once it can be written", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("Add a", "a.txt");
  whileReadOnly(sandbox, (run) => {
    const payload = JSON.stringify(session.payload({ prompt_id: "p2", prompt: "Again" }));
    expect(run(["hook", "claude-code", "UserPromptSubmit"], payload)).toMatchObject({
      status: 0,
      stdout: "",
      stderr: "",
    });
    expect(run(["doctor"])).toMatchObject({ status: 1, stdout: expect.stringMatching(/read-?only/) });
  });
  expect(sandbox.sessions()).toMatchObject([{
    turn_count: 2,
    token_usage: { input_tokens: 300 },
  }]);
});

test("a long transcript that gains half a line and is then rewritten shorter loses no call and no text", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Go").call(1, 1, { text: `first ${"word ".repeat(1 << 20)}` });
  session.hook("PreToolUse", { tool_name: "Read" });
  session.call(2, 2, { text: "second" });
  const whole = readFileSync(session.transcript);
  writeFileSync(session.transcript, whole.subarray(0, -40));
  expect(session.report().token_usage.api_call_count).toBe(1);
  appendFileSync(session.transcript, whole.subarray(-40));
  expect(session.report().token_usage.api_call_count).toBe(2);

  writeFileSync(session.transcript, `${whole.toString().trimEnd().split("\n").at(-1)}\n`);
  session.call(4, 4, { text: "third" }).write("a.txt", "a\n").stop();
  sandbox.commit("Add a");
  const [{ checkpoint_id, token_usage }] = sandbox.explain();
  expect(token_usage).toMatchObject({ input_tokens: 7, api_call_count: 3 });
  const text = sandbox.checkpointFile(checkpoint_id, "0/transcript.jsonl");
  expect(text.match(/"text":"(first|second|third)/g)).toEqual(['"text":"first', '"text":"second', '"text":"third']);
});

test("a hook that is killed while it hands a child to its parent leaves the child's files on one of the two", async () => {
  const sandbox = new Sandbox({ agents: ["antigravity"] });
  const path = (id) => join(sandbox.home, `brain/${id}/.system_generated/logs/transcript_full.jsonl`);
  const payload = (id, fields) => ({ conversationId: id, transcriptPath: path(id), cwd: sandbox.repo, ...fields });
  for (let round = 0; round < 12; round++) {
    const [parent, child, file] = [`parent${round}`, `child${round}`, `file${round}.txt`];
    sandbox.write(file, "text\n");
    sandbox.hook(
      "antigravity",
      "PostToolUse",
      payload(child, { toolCall: { name: "write_file", args: { Path: file } } }),
    );
    sandbox.append(path(child), {
      step_index: 0,
      type: "SYSTEM_MESSAGE",
      content: `[Message] sender=${parent} content=Go`,
    });
    sandbox.append(
      path(parent),
      { step_index: 0, type: "PLANNER_RESPONSE", tool_calls: [{ name: "invoke_subagent", args: {} }] },
      { step_index: 1, type: "GENERIC", content: `Created the following subagent: {"conversationId": "${child}"}` },
    );
    const hook = sandbox.start(BINARY, ["hook", "antigravity", "Stop"], {
      input: JSON.stringify(payload(child, { fullyIdle: true })),
    });
    setTimeout(() => hook.child.kill("SIGKILL"), round);
    await hook.done;
    const holders = sandbox.sessions().filter(({ files_touched }) => files_touched.includes(file));
    expect(holders).toMatchObject([{ session_id: parent, tasks: [{ task_id: child, files_touched: [file] }] }]);
  }
});

test("a post-commit hook that never ran is made up for by the next reader", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  chmodSync(join(sandbox.repo, ".git/hooks/post-commit"), 0o644);
  sandbox.commit("Add a");
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["a.txt"], token_usage: { input_tokens: 300 } }]);
});
