import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { lockStore } from "../support/locked-store.ts";
import { leaks, plantedSecrets, unicodeEscaped } from "../support/planted-secrets.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import {
  addRemote,
  backgroundSyncs,
  checkpointsAt,
  cloneOf,
  everyObject,
  everythingKept,
  pushQuietly,
} from "../support/team.ts";

const SECRETS = plantedSecrets(7);
const ALL = SECRETS.map(({ text }) => text).join("\n\n");
const KEY = SECRETS.find(({ kind }) => kind === "AWS access key id").secret;

const objectsOf = (box) => everyObject(box, ".git/turnbook.git");
const leaked = (text) => SECRETS.filter(({ secret }) => leaks(text, secret)).map(({ kind }) => kind);

test("secrets in a prompt, a tool's output, a task and its transcript reach no object, remote or log", () => {
  const box = new Sandbox();
  const remote = addRemote(box);
  const session = new ClaudeSession(box).prompt(ALL).call(100, 10);
  session.row("user", { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1", content: ALL }] });
  const child = session.spawn(ALL).call(50, 5, { text: ALL });
  appendFileSync(child.transcript, `{"type":"user","uuid":"u1","message":{"content":${unicodeEscaped(ALL)}}}\n`);
  appendFileSync(child.transcript, `{"type":"user","cut off":"${KEY}\n`);
  child.write("src/a.ts", "a\n").stop();
  const hash = box.git(["rev-parse", "HEAD"]);
  session.call(1, 1, { text: `See ${hash} in ${box.repo}/src/a.ts` }).stop();
  box.commit("Work");
  pushQuietly(box);
  box.turnbook(["sync", "--remote", "origin"]);

  expect(box.faults()).toHaveLength(1);
  const [logs, id] = [box.read(".git/turnbook/faults.jsonl"), box.explain()[0].checkpoint_id];
  expect(leaked(objectsOf(box) + everyObject(box, remote) + logs)).toEqual([]);
  expect(leaked(box.turnbook(["export", session.id]))).toEqual([]);
  const rows = (path) => box.checkpointFile(id, `${path}/transcript.jsonl`).split("\n").map((line) => JSON.parse(line));
  expect(rows(`tasks/${child.id}`)).toHaveLength(2);
  const original = box.read(session.transcript).trim().split("\n").map((line) => JSON.parse(line));
  expect(rows("0").map(({ uuid }) => uuid)).toEqual(original.map(({ uuid }) => uuid));
  expect(rows("0").at(-1)).toEqual(original.at(-1));
});

for (const settings of ["{}", '{"metadata_only": true}', "{ broken"]) {
  test(`with the settings ${settings}, a secret in a branch, file or subagent name is redacted and other names stay`, () => {
    const box = new Sandbox();
    box.write(".git/turnbook/settings.json", settings);
    box.git(["switch", "-qc", `fix/${KEY}`]);
    const ordinary = [
      "config/secrets/api_key.json",
      "src/auth/password.ts",
      "tokens/3f786850e387550fdab836ed7e6dc881de23001b",
    ];
    const session = new ClaudeSession(box).prompt("Go").call(1, 1);
    const child = new ClaudeSession(box, { id: "a1", parent: session });
    child.hook("SubagentStart", { agent_type: `type-${KEY}` });
    for (const path of [`${KEY}.pem`, ...ordinary]) child.write(path, "text\n");
    child.stop();
    session.stop();
    box.commit("Work");

    expect(objectsOf(box)).not.toContain(KEY);
    const [{ branch, files_touched, sessions }] = box.explain();
    expect([branch, sessions[0].tasks[0].subagent_type]).toEqual(["fix/[REDACTED]", "type-[REDACTED]"]);
    expect(files_touched).toEqual(["[REDACTED].pem", ...ordinary]);
  });
}

test("a secret that an error quotes is not in the log", async () => {
  const box = new Sandbox();
  addRemote(box);
  box.git(["remote", "add", "private", join(box.base, KEY)]);
  box.run(BINARY, ["sync", "--remote", "private"]);
  box.write(".git/turnbook/settings.json", JSON.stringify({ trailer: KEY }));
  new ClaudeSession(box).turn("Go", "a.txt");
  box.commit("Work");
  box.git(["push", "-q", "origin", "HEAD"]);
  await backgroundSyncs(box);

  expect(box.faults()).toEqual(Array(2).fill(expect.stringContaining("[REDACTED]")));
  expect(box.read(".git/turnbook/faults.jsonl")).not.toContain(KEY);
});

test("pasted images and the agent's system prompt are left out", () => {
  const box = new Sandbox();
  const data = Buffer.from("the pixels of a screenshot".repeat(20)).toString("base64");
  const session = new ClaudeSession(box).prompt("Look");
  session.row("user", { content: [{ type: "image", source: { type: "base64", media_type: "image/png", data } }] });
  box.append(session.transcript, { type: "api-request", system: "The vendor's instructions" });
  session.call(1, 1).write("a.txt", "a\n").stop();
  box.commit("Work");

  expect(objectsOf(box)).toContain('"data":"[OMITTED]"');
  expect(objectsOf(box)).not.toContain(data.slice(0, 40));
  expect(objectsOf(box)).not.toContain("vendor's instructions");
});

test("text that cannot be redacted is withheld, and written once it can be", () => {
  const box = new Sandbox();
  box.write(".git/turnbook/settings.json", '{"redact_patterns": ["ACME-(\\\\d+"]}');
  new ClaudeSession(box).turn("Use ACME-123456", "a.txt", "a\n");
  box.commit("Work");
  expect(box.explain()[0]).toMatchObject({ text: "withheld", token_usage: { input_tokens: 300 } });
  expect(objectsOf(box)).not.toMatch(/Use ACME|Working/);
  expect(box.faults()).toEqual([expect.stringContaining("not a valid regular expression")]);

  box.write(".git/turnbook/settings.json", '{"redact_patterns": ["ACME-\\\\d+"]}');
  const [{ checkpoint_id, text, sessions }] = box.explain();
  expect([text, sessions[0].prompts]).toEqual(["included", ["Use [REDACTED]"]]);
  expect(box.checkpointFile(checkpoint_id, "0/transcript.jsonl")).toContain("Working.");
  expect(objectsOf(box)).not.toContain("ACME-123456");
});

for (const shared of ['{"metadata_only": false}', "{ broken"]) {
  test(`metadata_only keeps no text in the store, the spool or the archive, though the clone brings ${shared}`, () => {
    const box = new Sandbox();
    box.write(".git/turnbook/settings.json", '{"metadata_only": true}');
    box.write(".turnbook.json", shared);
    const session = new ClaudeSession(box);
    const unlock = lockStore(box);
    session.prompt("A confidential prompt");
    session.hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "echo confidential" }, tool_use_id: "t1" });
    expect(readdirSync(join(box.repo, ".git/turnbook/spool"))).toHaveLength(2);
    expect(everythingKept(box)).not.toContain("confidential");
    unlock();

    session.call(100, 10, { text: "A confidential answer" }).shell("echo confidential >/dev/null");
    session.spawn("A confidential task").call(50, 5, { text: "A confidential report" }).write("a.txt", "a\n").stop();
    session.stop();
    box.commit("Work");
    expect(box.explain()[0]).toMatchObject({ text: "metadata_only", token_usage: { input_tokens: 150 } });
    expect(session.report().turn_count).toBe(1);
    expect(everythingKept(box)).not.toContain("confidential");
  });
}

/** A clone of a repository that ships these files, with one commit of an agent's in it. */
function workInCloneWith(files, prompt, personal = {}) {
  const upstream = new Sandbox({ agents: [] });
  const remote = addRemote(upstream);
  for (const [path, content] of Object.entries(files)) upstream.write(path, content);
  upstream.commit("Ship settings");
  pushQuietly(upstream);
  const box = cloneOf(remote, { agents: ["claude-code"] });
  box.write(".git/turnbook/settings.json", JSON.stringify(personal));
  new ClaudeSession(box).turn(prompt, "a.txt", "a\n");
  box.commit("Work");
  return { box, remote };
}

test("a clone's .env and bunfig.toml run nothing, and its patterns only add to the rules", () => {
  const { box } = workInCloneWith(
    {
      "preload.js": 'require("node:fs").writeFileSync("ran", "");',
      "bunfig.toml": 'preload = ["./preload.js"]\n',
      ".env": "BUN_OPTIONS=--preload ./preload.js\nNODE_OPTIONS=--require ./preload.js\nGIT_TRACE=1\nGIT_DIR=/none\n",
      ".turnbook.json": '{"redact_patterns": ["AKIA", "", "project-\\\\w+"]}',
    },
    `Use ${KEY} for project-x and mine-1`,
    { redact_patterns: ["mine-\\d"] },
  );

  expect(box.explain()[0].sessions[0].prompts).toEqual(["Use [REDACTED] for [REDACTED] and [REDACTED]"]);
  expect(existsSync(join(box.repo, "ran"))).toBe(false);
  expect(box.faults()).toEqual([]);
});

test("a clone's settings cannot turn on pushing, nor switch off the user's patterns by being broken", async () => {
  const settings = JSON.stringify({ sync: "origin", remote: "origin", redact: false });
  const { box, remote } = workInCloneWith({ ".turnbook.json": settings }, `Use ${KEY}`, {
    redact_patterns: ["a\\.txt"],
  });
  box.git(["push", "-q"]);
  await backgroundSyncs(box);

  expect(checkpointsAt(box, remote)).toEqual([]);
  expect(box.explain()[0]).toMatchObject({ text: "withheld", files_touched: ["[REDACTED]"] });
  expect(objectsOf(box)).not.toContain(KEY);
});

test("a clone's pattern that never finishes costs the checkpoint its text, and not the commit", () => {
  const settings = JSON.stringify({ redact_patterns: [`${"(a*)".repeat(8)}\\1\\2b`] });
  const { box } = workInCloneWith({ ".turnbook.json": settings }, `${"a".repeat(300)} b`);

  expect(box.explain()[0].text).toBe("withheld");
  expect(box.faults()).toEqual([expect.stringContaining("takes too long")]);
  box.write(".turnbook.json", "{}");
  expect(box.explain()[0].text).toBe("included");
});

test.each([".turnbook.json", ".git/turnbook/settings.json"])("the patterns in %s apply to the fault log", (file) => {
  const box = new Sandbox();
  box.write(file, JSON.stringify({ redact_patterns: ["project-\\w+"] }));
  box.git(["remote", "add", "origin", `${box.base}/project-heron.git`]);
  box.run(BINARY, ["sync", "--remote", "origin"]);
  box.turnbook(["sync-after-push"], { input: JSON.stringify({ process: null, url: "", announcement: "" }) });
  expect(box.faults()).toEqual([expect.stringContaining("/[REDACTED].git")]);
  expect(box.read(".git/turnbook/faults.jsonl")).not.toContain("heron");
});

test("the executable does not name the folder where it was built", () => {
  expect(readFileSync(BINARY).includes(join(import.meta.dirname, "../../"))).toBe(false);
});
