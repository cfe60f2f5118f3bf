import { afterEach, beforeEach, expect, test } from "bun:test";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runScript } from "../../recorder/replay/run-script.ts";
import { BINARY as executable } from "../support/sandbox.ts";

const project = join(import.meta.dir, "../..");
/** The manual's own example, so that the manual is known to work. */
const EXAMPLE = readFileSync(join(project, "docs/replay.md"), "utf8").match(/```yaml\n([^]*?)```/)[1];

let folder, env;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "replay-test-"));
  for (const name of ["home", "tmp", "scripts"]) mkdirSync(join(folder, name));
  env = { PATH: process.env.PATH, HOME: join(folder, "home"), TMPDIR: join(folder, "tmp") };
});
afterEach(() => rmSync(folder, { recursive: true }));

function replay(scripts, ...args) {
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(folder, "scripts", name), text);
  return spawnSync(executable, ["replay", "scripts", ...args], { cwd: folder, env, encoding: "utf8" });
}

test("a passing script exits 0, ignores the caller's environment and leaves nothing behind", () => {
  writeFileSync(join(env.HOME, ".gitconfig"), "[commit]\ngpgsign = true\n");
  Object.assign(env, { GIT_DIR: join(folder, "none"), CLAUDE_CODE_SESSION_ID: "s1", XDG_CACHE_HOME: env.HOME });
  const person = "  - git: commit --allow-empty -m Mine\n  - expect_checkpoints: []\n";
  const { stdout, status } = replay({ "a.yaml": EXAMPLE + person, "_skipped.yaml": "no script" });
  expect(stdout).toBe("ok      scripts/a.yaml\n\n1 passed\n");
  expect(status).toBe(0);
  expect([readdirSync(env.HOME), readdirSync(env.TMPDIR)]).toEqual([[".gitconfig"], []]);
});

test("a failed expectation prints its line and a diff, and exits 1", () => {
  const { stdout, status } = replay({ "a.yaml": EXAMPLE.replace("turn_count: 1", "turn_count: 2") });
  expect(stdout.split("\n").map((line) => line.trim()).slice(0, 5)).toEqual([
    "FAILED  scripts/a.yaml",
    "scripts/a.yaml:23: turnbook sessions --json",
    "sessions[0].turn_count",
    "- expected 2",
    "+ got      1",
  ]);
  expect(status).toBe(1);
});

test("a bad script exits 2 before its first step, and the others still run and reach both reports", () => {
  const scripts = {
    "a.yaml": "steps:\n  - git: status\n  - pause: 1s\n",
    "b.yaml": 'about: "<b> & \\"c\\" \\e"\nsteps:\n  - git: commit -m nothing\n',
    "c.json": '{"steps": [{"git": "commit -m nothing", "fails": true}]}',
  };
  const { stdout, status } = replay(scripts, "--json", "--junit", "out/report.xml");
  expect(JSON.parse(stdout).scripts).toMatchObject([
    { status: "invalid", steps: 0, failure: { file: "scripts/a.yaml", line: 3 } },
    { status: "failed", failure: { line: 3, message: expect.stringContaining("exited with 1") } },
    { status: "passed", steps: 1, failure: null },
  ]);
  expect(status).toBe(2);
  const xml = readFileSync(join(folder, "out/report.xml"), "utf8");
  expect(xml).toContain('tests="3" failures="1" errors="1"');
  expect(xml).toContain('name="&#60;b&#62; &#38; &#34;c&#34; \ufffd"');
});

test("an unknown agent, a missing file and an empty folder are wrong usage", () => {
  expect(replay({})).toMatchObject({ status: 2, stderr: expect.stringContaining("holds no") });
  const { stdout, status } = replay({ "a.yaml": EXAMPLE.replace("claude-code", "claude-nope") }, "gone.yaml");
  expect(stdout).toMatch(/a\.yaml:3: .*claude-nope[^]*gone\.yaml:1: there is no such file/);
  expect(status).toBe(2);
});

test("a refusal that does not come is a failure", () => {
  const { stdout } = replay({
    "a.yaml": `${EXAMPLE}  - { hook: Stop, refused: true }\n`,
    "b.yaml": `${EXAMPLE}  - { together: [{ hook: Stop, times: 2 }], refusals: 1 }\n`,
  });
  expect(stdout).toMatch(/must refuse, but it printed nothing[^]*refusals\s+- expected 1\s+\+ got +0/);
});

/** A stand-in for Turnbook whose hooks misbehave on demand. `Meet` ends only once `Join` runs beside it. */
const UNRULY = `#!/bin/sh
case "$3" in
  Deny) echo '{"decision":"deny"}';;
  Noisy) echo oops >&2;;
  Crash) exit 3;;
  Meet) cat pipe;;
  Join) : >pipe;;
  Pipe) mkfifo pipe;;
esac`;

test.each([
  ["hook: Deny", "must be silent"],
  ["hook: Noisy", "oops"],
  ["{ hook: Crash, refused: true }", "got      3"],
  ["{ hook: Deny, refused: { decision: ask } }", "refusal.decision"],
  ["{ hook: Deny, refused: { decision: deny } }", "passed"],
  ["{ together: [{ hook: Deny, times: 2 }, hook: Quiet], refusals: 2 }", "passed"],
  ["hook: Pipe, together: [hook: Meet, hook: Join]", "passed"],
])("a hook's exit and output are judged: %s gives %j", async (steps, outcome) => {
  writeFileSync(join(folder, "unruly"), UNRULY, { mode: 0o755 });
  writeFileSync(join(folder, "a.yaml"), `actors: { a: { agent: codex } }\nsteps: [${steps}]`);
  const result = await runScript(join(folder, "a.yaml"), { executable: join(folder, "unruly") }, (_, result) => result);
  expect(result.failure?.message ?? result.status).toContain(outcome);
});

test("--keep leaves the scratch folder, with half a line and the typed message in it", () => {
  const script =
    "steps:\n  - { append: abcdefg, to: t, half: true }\n  - { git: commit --allow-empty, editor: Typed }\n" +
    "  - { git: log -1 --format=%s, output: Typed }\n";
  const [{ status, scratch }] = JSON.parse(replay({ "a.yaml": script }, "--keep", "--json").stdout).scripts;
  expect(status).toBe("passed");
  expect(readFileSync(join(scratch, "repo/t"), "utf8")).toBe("abcd");
});

test("an interrupted run removes its scratch folder", async () => {
  writeFileSync(join(folder, "a.yaml"), "steps: [{ write: ready, content: x }, { git: status, times: 9000 }]");
  const child = spawn(executable, ["replay", "a.yaml"], { cwd: folder, env });
  while (!readdirSync(env.TMPDIR).some((name) => existsSync(join(env.TMPDIR, name, "repo/ready")))) await Bun.sleep(20);
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test("the callback sees a live session, and afterwards the folder and the agent's process are gone", async () => {
  writeFileSync(join(folder, "a.yaml"), EXAMPLE);
  const { repo, pid } = await runScript(join(folder, "a.yaml"), { executable }, (scratch, result) => {
    expect(result.status).toBe("passed");
    const sessions = spawnSync(executable, ["sessions", "--json"], { cwd: scratch.repo, env: scratch.env });
    expect(JSON.parse(sessions.stdout).sessions).toMatchObject([{ state: "idle" }]);
    return { repo: scratch.repo, pid: scratch.standIns.pid("claude") };
  });
  expect(existsSync(repo)).toBe(false);
  expect(() => process.kill(pid, 0)).toThrow();
});

test.each([
  ["the executable", process.execPath, ["scripts/demo.ts"]],
  ["the source under Deno", join(project, "node_modules/.bin/deno"), ["task", "--quiet", "start"]],
])("the demo shows both agents' sessions and commits with %s", (_name, program, args) => {
  const PATH = `${join(project, "node_modules/.bin")}:${env.PATH}`;
  const demo = spawnSync(program, args, { cwd: project, env: { ...env, PATH }, encoding: "utf8" });
  expect(demo.stderr).toBe("");
  expect(demo.stdout).toMatch(/sessions[^]*explain[^]*NOTES\.md[^]*sessions[^]*explain[^]*parser\.test\.js/);
  expect(demo.status).toBe(0);
});
