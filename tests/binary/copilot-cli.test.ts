import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { reasonOf } from "../support/budget.ts";
import { capturesOf, playCapture } from "../support/captures.ts";
import { CopilotSession } from "../support/copilot-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

/** A session in its first turn. */
function start() {
  const sandbox = new Sandbox({ agents: ["copilot-cli"] });
  const session = new CopilotSession({ repo: sandbox.repo, home: sandbox.home });
  const hook = (event, fields) => sandbox.hook("copilot-cli", event, session.payload(fields));
  const log = (...lines) => sandbox.append(session.transcript, ...lines);
  hook("userPromptSubmitted", { prompt: "Work" });
  log(session.prompt("Work"));
  const child = { sessionId: "child", agentId: "child", parentAgentId: session.id };
  return { sandbox, session, hook, log, child };
}

test("the hooks that Copilot runs from Claude Code's settings record nothing and charge nothing", () => {
  const sandbox = new Sandbox({ agents: ["claude-code", "copilot-cli"] });
  sandbox.turnbook(["budget", "set", "--max-spawns", "1"]);
  playCapture(sandbox, "claude-code", new Map(capturesOf("copilot-cli")).get("g-claude-settings"));
  expect(sandbox.sessions()).toEqual([]);
  expect(sandbox.faults()).toEqual([]);
});

test("the budget sees a call that is still in the transcript's buffer, and it counts once when it lands", () => {
  const { sandbox, session, hook, log, child } = start();
  sandbox.turnbook(["budget", "set", "--max-tokens", "1000"]);
  hook("preToolUse", { toolName: "task" });
  hook("subagentStart", child);
  const call = session.call({ agentId: "child" });
  // The table has a clock of its own.
  session.enter({ ...call, timestamp: new Date(Date.parse(call.timestamp) + 3).toISOString() });
  expect(reasonOf(hook("preToolUse", { toolName: "task" }))).toBe("shared_budget_tokens");
  expect(reasonOf(hook("preToolUse", { toolName: "view", ...child }))).toBe("shared_budget_tokens");
  log(call);
  expect(sandbox.sessions()).toMatchObject([{ total_token_usage: { input_tokens: 1000, api_call_count: 1 } }]);
});

test("a stop ends its own turn after an interrupted one, though its only call is still in the buffer", () => {
  const { sandbox, session, hook, log } = start();
  hook("userPromptSubmitted", { prompt: "Do this instead" });
  log(session.prompt("Do this instead"));
  session.enter(session.call());
  hook("agentStop");
  expect(sandbox.sessions()).toMatchObject([{ state: "idle", turn_count: 2, token_usage: { api_call_count: 1 } }]);
});

test("a turn's last call joins its commit, though only the table has it when the next turn begins", () => {
  const { sandbox, session, hook, log } = start();
  const create = { toolName: "create", toolArgs: { path: join(sandbox.repo, "a.txt") } };
  log(session.call());
  hook("preToolUse", create);
  sandbox.write("a.txt", "a\n");
  hook("postToolUse", create);
  sandbox.commit("Add a");
  session.enter(session.call());
  hook("agentStop");
  hook("userPromptSubmitted", { prompt: "More" });
  expect(sandbox.explain()).toMatchObject([{ token_usage: { api_call_count: 2 } }]);
});

test("a usage table that cannot be read leaves the transcript to tell", () => {
  const { sandbox, session, log } = start();
  sandbox.write(join(session.folder, "session-store.db"), "not a database");
  log(session.call());
  expect(sandbox.sessions()).toMatchObject([{ token_usage: { api_call_count: 1 } }]);
  expect(sandbox.faults()).toEqual([]);
});

test("a repeated line is one call, and two calls that differ only in their sequence are two", () => {
  const { sandbox, session, log } = start();
  const call = session.call();
  const twin = structuredClone(call);
  twin.data.usage.accounting.sequence++;
  log(call, call, twin);
  expect(sandbox.sessions()).toMatchObject([{ token_usage: { api_call_count: 2 } }]);
});

test("a subagent's commit is known by the id that only its usage lines have", () => {
  const { sandbox, session, hook, log, child } = start();
  hook("subagentStart", child);
  log(session.call({ agentId: "child", source: "third" }));
  sandbox.commit("By a stranger", { env: { COPILOT_AGENT_SESSION_ID: "fourth" } });
  expect(sandbox.explain()).toEqual([]);
  sandbox.commit("By the subagent", { env: { COPILOT_AGENT_SESSION_ID: "third" } });
  expect(sandbox.explain()).toMatchObject([{ sessions: [{ session_id: session.id, tasks: [{ task_id: "child" }] }] }]);
});

test("an edit that the transcript tells of late links nothing once it was undone, and links a person's addition", () => {
  for (const [content, links] of [["A project.\nMine.\n", 0], ["A project.\nThe agent's line.\nMine.\n", 1]]) {
    const { sandbox, session, hook, log } = start();
    const path = join(sandbox.repo, "README.md");
    const toolArgs = { path, old_str: "A project.\n", new_str: "A project.\nThe agent's line.\n" };
    hook("preToolUse", { toolName: "edit", toolArgs });
    sandbox.write(path, toolArgs.new_str);
    hook("postToolUse", { toolName: "edit", toolArgs, toolResult: { resultType: "success" } });
    hook("agentStop");
    log(
      session.line("assistant.message", { toolRequests: [{ toolCallId: "1", name: "edit", arguments: toolArgs }] }),
      session.line("tool.execution_complete", { toolCallId: "1", success: true, fileEdits: [{ path }] }),
    );
    sandbox.write(path, content);
    sandbox.commit("Change the page");
    expect(sandbox.explain()).toHaveLength(links);
  }
});

test("a subagent's first command commits before the transcript has told its id, and is linked", () => {
  const { sandbox, session, hook, child } = start();
  hook("subagentStart", child);
  hook("preToolUse", { ...child, toolName: "bash", toolArgs: { command: "git commit" } });
  sandbox.commit("By the subagent", { env: { COPILOT_AGENT_SESSION_ID: "third" } });
  expect(sandbox.explain()).toMatchObject([{ sessions: [{ session_id: session.id }] }]);
});

test("the same command twice does not claim what the person changed in between", async () => {
  const { sandbox, hook } = start();
  const runTests = () => {
    for (const event of ["preToolUse", "postToolUse"]) hook(event, { toolName: "bash", toolArgs: { command: "make" } });
  };
  runTests();
  await Bun.sleep(50);
  sandbox.write("mine.txt", "by hand\n");
  await Bun.sleep(50);
  runTests();
  hook("agentStop");
  expect(sandbox.sessions()).toMatchObject([{ files_touched: [] }]);
});

test("a command that is still running when its call returns claims what it writes later", () => {
  const { sandbox, hook } = start();
  const tool = { toolName: "bash", toolArgs: { command: "make" } };
  const textResultForLlm = "<command with shellId: 0 is still running after 10 seconds.>";
  hook("preToolUse", tool);
  hook("postToolUse", { ...tool, toolResult: { resultType: "success", textResultForLlm } });
  sandbox.write("built.txt", "built\n");
  hook("agentStop");
  expect(sandbox.sessions()).toMatchObject([{ files_touched: ["built.txt"] }]);
});

test("a turn that fails is over without a stop, and the same prompt again is a new turn", () => {
  const { sandbox, session, hook, log } = start();
  log(session.line("session.error", { message: "failed" }));
  expect(sandbox.sessions()).toMatchObject([{ state: "idle", turn_count: 1 }]);
  hook("userPromptSubmitted", { prompt: "Work" });
  log(session.prompt("Work"));
  expect(sandbox.sessions()).toMatchObject([{ state: "active", turn_count: 2 }]);
});

test("disable removes the file that enable wrote, at both levels", () => {
  const sandbox = new Sandbox({ agents: [] });
  for (const [folder, ...level] of [[join(sandbox.repo, ".github")], [join(sandbox.home, ".copilot"), "--user"]]) {
    sandbox.turnbook(["enable", "--agent", "copilot-cli", ...level]);
    expect(JSON.parse(sandbox.read(join(folder, "hooks/turnbook.json"))).version).toBe(1);
    sandbox.turnbook(["disable", "--agent", "copilot-cli", ...level]);
    expect(existsSync(folder)).toBe(false);
  }
});

test("doctor names the file that switches hooks off, and takes no folder with a similar name for trusted", () => {
  const sandbox = new Sandbox({ agents: ["copilot-cli"] });
  const doctor = () => sandbox.run(BINARY, ["doctor"]).stdout;
  const trustedFolders = [sandbox.repo.slice(0, -1)];
  sandbox.write(join(sandbox.home, ".copilot/config.json"), `// Managed.\n${JSON.stringify({ trustedFolders })}`);
  expect(doctor()).toContain("not trusted");
  sandbox.write(".github/copilot/settings.json", '{ "disableAllHooks": true }');
  expect(doctor()).toContain(`remove disableAllHooks from ${sandbox.repo}/.github/copilot/settings.json`);
});

test.each(["hook", "transcript"])("a task whose failure the %s tells of gives its place back", (source) => {
  const { sandbox, session, hook, log } = start();
  sandbox.turnbook(["budget", "set", "--max-spawns", "2"]);
  const task = (name) => ({ toolName: "task", toolArgs: { name, prompt: "Look" } });
  const spawn = (name) => reasonOf(hook("preToolUse", task(name)));
  expect(["a", "b", "c"].map(spawn)).toEqual([null, null, "spawn_limit"]);
  if (source === "hook") hook("postToolUseFailure", task("a"));
  else {
    const toolRequests = [{ toolCallId: "t1", name: "task", arguments: task("a").toolArgs }];
    log(session.line("assistant.message", { toolRequests }));
    log(session.line("tool.execution_complete", { toolCallId: "t1", success: false }));
  }
  expect(["a", "c"].map(spawn)).toEqual([null, "spawn_limit"]);
});

test("calls with the same figures and the same wait each count, though another comes between them", () => {
  const { sandbox, session, log } = start();
  const calls = [session.call(), session.call({ inputTokens: 500 }), session.call()];
  for (const { data } of calls) data.usage.timeToFirstTokenMs = 3;
  log(...calls, calls[0]);
  expect(sandbox.sessions()).toMatchObject([{ token_usage: { api_call_count: 3 } }]);
});
