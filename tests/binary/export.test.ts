import { expect, test } from "bun:test";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { runScript } from "../../recorder/replay/run-script.ts";
import { capturesOf, playCapture } from "../support/captures.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { forgeCheckpoint } from "../support/forged-checkpoints.ts";
import { leaks, plantedSecrets, unicodeEscaped } from "../support/planted-secrets.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const FIXTURES = resolve(import.meta.dirname, "../../fixtures");

/** Replays a script, and gives why it failed or null. */
function replayFailure(sandbox, script, name = "exported.yaml") {
  const file = join(sandbox.base, name);
  sandbox.write(file, script);
  return JSON.parse(sandbox.run(BINARY, ["replay", "--json", file], { cwd: sandbox.base }).stdout).scripts[0].failure
    ?.message ?? null;
}

function expectEverySessionToReplay(sandbox, options) {
  const sessions = sandbox.sessions(options);
  expect(sessions).not.toEqual([]);
  for (const { session_id } of sessions) {
    expect(replayFailure(sandbox, sandbox.turnbook(["export", "--no-check", session_id], options))).toBeNull();
  }
}

/** Recordings in which none of the agent's own hooks ran. */
const UNRECORDED = /untrusted|claude-(format|settings)|g-subdir/;

/** OpenCode's recordings are of calls to its plugin. */
function playToPlugin(sandbox, text) {
  const player = join(import.meta.dirname, "../support/opencode-player.ts");
  sandbox.write("sub/kept.txt", "kept\n");
  const plugin = join(sandbox.repo, ".opencode/plugins/turnbook.js");
  sandbox.must(process.execPath, [player, plugin], { input: text.replaceAll("/repo", sandbox.repo) });
}

for (const agent of readdirSync(join(FIXTURES, "captures"))) {
  test.each(capturesOf(agent))(`the ${agent} recording %s passes when exported and replayed`, (name, text) => {
    const sandbox = new Sandbox({ agents: [agent] });
    if (text.includes('"/repo-wt"')) sandbox.git(["worktree", "add", "-q", `${sandbox.repo}-wt`]);
    if (agent === "opencode") playToPlugin(sandbox, text);
    else playCapture(sandbox, agent, text);
    if (UNRECORDED.test(name) && sandbox.sessions().length === 0) return;
    expectEverySessionToReplay(sandbox);
  });
}

const STORIES = [
  "antigravity/nested-subagents",
  "antigravity/batch-of-subagents",
  "antigravity/commit-pause-wake-commit",
  "antigravity/message-and-kill-children",
  "antigravity/killed-with-a-child",
  "antigravity/silent-child",
  "antigravity/late-link",
  "antigravity/repeated-step",
  "claude-code/old-format-progress-rows",
  "claude-code/old-format-resume",
  "claude-code/silent-child",
  "cursor/budget",
  "cursor/subagents-are-tasks",
  "factory-droid/workers",
  "factory-droid/running-total",
];

test.each(STORIES)(
  "the scenario %s passes when exported and replayed",
  (story) =>
    runScript(join(FIXTURES, "scenarios", `${story}.yaml`), { executable: BINARY }, ({ repo, env }, { status }) => {
      expect(status).toBe("passed");
      expectEverySessionToReplay(new Sandbox({ agents: [], unborn: true }), { cwd: repo, env });
    }),
);

test("a script expects the recorded states and usage, and fails without the lines behind them", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("One", "a.txt");
  sandbox.commit("One");
  session.turn("Two", "b.txt");
  rmSync(join(sandbox.home, ".claude"), { recursive: true });

  const { steps } = sandbox.json(["export", session.id.slice(0, 8)]);
  expect(steps.flatMap(({ expect_sessions }) => expect_sessions?.$includes.state ?? []))
    .toEqual(["active", "idle", "active", "idle", "idle"]);
  expect(steps.at(-1).expect_sessions.$includes).toMatchObject({ turn_count: 2, token_usage: { input_tokens: 600 } });
  expect(replayFailure(sandbox, sandbox.turnbook(["export", session.id, "--json"]), "exported.json")).toBeNull();
  const script = sandbox.turnbook(["export", session.id]);
  expect(replayFailure(sandbox, script.replace(/.*"input_tokens":200.*\n/, "      - {}\n"))).toContain("input_tokens");
});

test("folders become placeholders, other paths stay inside the scratch folder, and text stays text", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  session.transcript = join(sandbox.home, ".claude/projects", sandbox.repo.replaceAll("/", "-"), `${session.id}.jsonl`);
  session.prompt(`Fill {name} and {repo} in ${sandbox.repo}/a and ${sandbox.home}.\u009b\u2028: #`).call(1, 1);
  for (const path of ["/etc/hosts", "../../x"]) session.tool("Read", { file_path: path });
  session.row("user", { content: [] }, { args: JSON.stringify({ path: "/etc/hosts" }), "<<": { a: 1 } }).stop();
  const moved = { cwd: `${sandbox.repo}-moved` };
  renameSync(sandbox.repo, moved.cwd);

  const script = sandbox.turnbook(["export", session.id], moved);
  expect(script).not.toContain(basename(sandbox.base));
  expect(script).toContain("Fill {{name}} and {{repo}} in {repo}/a and {home}.\\u009b");
  expect(script).toContain('"file_path":"{scratch}/outside/etc/hosts"');
  expect(replayFailure(sandbox, script)).toBeNull();
});

test("no planted secret is in a script, wherever it was and whether or not a checkpoint has it yet", () => {
  const sandbox = new Sandbox();
  sandbox.write(".turnbook.json", JSON.stringify({ redact_patterns: ["acme-\\d+"] }));
  const planted = [...plantedSecrets(), { kind: "the repository's own", secret: "acme-123456", text: "acme-123456" }];
  const all = planted.map(({ text }) => text).join("\n\n");
  const session = new ClaudeSession(sandbox);
  for (const commits of [true, false]) {
    session.prompt(all).call(1, 1, { text: all }).tool("Bash", { command: all });
    session.row("user", { content: [{ type: "tool_result", tool_use_id: "t", content: all }] });
    const row = `{"type":"user","isMeta":true,"uuid":"${commits}","message":{"content":${unicodeEscaped(all)}}}\n`;
    sandbox.write(session.transcript, sandbox.read(session.transcript) + row);
    session.spawn(all).call(1, 1, { text: all }).write("a.txt", `${commits}\n`).stop();
    session.stop();
    if (commits) sandbox.commit("Add");
  }
  const script = sandbox.turnbook(["export", session.id]);
  expect(planted.filter(({ secret }) => leaks(script, secret)).map(({ kind }) => kind)).toEqual([]);
  expect(replayFailure(sandbox, script)).toBeNull();
});

test.each([['{ "redact_patterns": ["("] }'], ["{"]])("with the settings %s nothing is exported", (settings) => {
  const sandbox = new Sandbox();
  const { id } = new ClaudeSession(sandbox).turn("One", "a.txt");
  sandbox.write(".turnbook.json", settings);
  expect(sandbox.run(BINARY, ["export", id]))
    .toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("could not be redacted") });
});

test("a session whose text was not kept is refused", () => {
  const sandbox = new Sandbox();
  sandbox.write(".turnbook.json", '{ "metadata_only": true }');
  const { id } = new ClaudeSession(sandbox).turn("One", "a.txt");
  expect(sandbox.run(BINARY, ["export", id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("metadata_only"),
  });
});

test("a session that is larger than a script may be has its long texts cut", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Read");
  for (let call = 0; call < 17; call++) session.call(1, 1, { text: "some text ".repeat(100_000) });
  const { stdout, stderr } = sandbox.run(BINARY, ["export", session.stop().id]);
  expect(stderr).toContain("texts were cut to 16,000 characters");
  expect(replayFailure(sandbox, stdout)).toBeNull();
});

test("export says so when the kept lines do not explain what was recorded", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("One", "a.txt");
  sandbox.commit("One");
  expect(sandbox.run(BINARY, ["export", session.id])).toMatchObject({ status: 0, stderr: "" });
  forgeCheckpoint(sandbox, "HEAD", { "0/transcript.jsonl": (text) => text.replace(":200,", ":7,") });
  expect(sandbox.run(BINARY, ["export", session.id]).stderr).toMatch(
    /not give what was recorded[^]*expected 300\s+\+ got +107/,
  );
});

test("a session with sampled usage gives a script that passes and expects no tokens", () => {
  const sandbox = new Sandbox({ agents: ["antigravity"] });
  const common = { conversationId: "sampled", cwd: sandbox.repo };
  sandbox.hook("antigravity", "PreInvocation", { ...common, invocationNum: 0 });
  const context_window = { total_output_tokens: 5, current_usage: { input_tokens: 50, output_tokens: 5 } };
  sandbox.hook("antigravity", "title", { conversation_id: "sampled", context_window });
  sandbox.hook("antigravity", "Stop", { ...common, fullyIdle: true });
  const { stdout, stderr } = sandbox.run(BINARY, ["export", "sampled"]);
  expect(stderr).toBe("turnbook: the script expects no tokens, because sampled usage cannot be replayed\n");
  expect(stdout).toContain('"state":"idle","turn_count":1,"tasks":[]');
});
