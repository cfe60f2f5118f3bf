import { afterEach, expect, test } from "bun:test";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { ClaudeSession } from "../support/claude-session.ts";
import { startInspector } from "../support/inspector.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const PROJECT = resolve(import.meta.dirname, "../..");
const running = [];

afterEach(() => Promise.all(running.splice(0).map((server) => server.stop())));

async function serve(sandbox, command = [BINARY, "--inspect"]) {
  running.push(await startInspector(command, { cwd: sandbox.repo, env: sandbox.env }));
  return new URL(running.at(-1).url);
}

async function ask(url, { path = url.pathname + url.search, ...options } = {}) {
  const [response] = await once(request({ host: url.hostname, port: url.port, path, ...options }).end(), "response");
  return response;
}

/** A function that gives the stream's next update. */
async function follow(url) {
  const response = (await ask(url, { path: `/updates${url.search}` })).on("error", () => {});
  const lines = createInterface({ input: response }).on("error", () => {})[Symbol.asyncIterator]();
  return async () => {
    for (;;) {
      const { value } = await lines.next();
      if (value) return JSON.parse(value.slice("data: ".length));
    }
  };
}

async function until(next, isWanted) {
  for (;;) {
    const update = await next();
    if (isWanted(update)) return update;
  }
}

function snapshotIn(html) {
  return JSON.parse(html.match(/id="boot">(.*?)<\/script>/)[1]).snapshot;
}

function failingScript(sandbox, path, prompt = "Say hello") {
  const include = [join(PROJECT, "fixtures/scenarios/claude-code/_steps.yaml")];
  sandbox.write(
    path,
    JSON.stringify({ include, steps: [{ prompt }, "finish", { expect_sessions: [{ turn_count: 2 }] }] }),
  );
}

test("the server answers only GET, only with its token and only under a loopback name", async () => {
  const url = await serve(new Sandbox());
  expect(url.hostname).toBe("127.0.0.1");
  const page = await ask(url);
  expect([page.statusCode, page.headers["cache-control"]]).toEqual([200, "no-store"]);
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'sha256-[^' ]+';/);
  const status = async (options) => (await ask(url, options)).statusCode;
  for (
    const path of ["/", "/updates", "/transcript?lane=1", `/?token=${"x".repeat(32)}`, `/${url.search}x`, "/?token=%"]
  ) {
    expect(await status({ path })).toBe(403);
  }
  for (const host of ["example.com", `127.0.0.1.example.com:${url.port}`]) {
    expect(await status({ headers: { host } })).toBe(403);
  }
  expect(await status({ headers: { host: `localhost:${url.port}` } })).toBe(200);
  for (const method of ["POST", "PUT", "DELETE"]) expect(await status({ method })).toBe(405);
  expect(await status({ path: `/README.md${url.search}` })).toBe(404);
  expect((await serve(new Sandbox())).search).not.toBe(url.search);
});

test("after the first update only what changed is sent, also for a call that no hook announced", async () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("First", "a.txt");
  const next = await follow(await serve(sandbox));
  const first = await next();
  session.prompt("Second");
  const { entries } = await until(next, ({ entries }) => entries);
  expect(entries.changed[0][0]).toBe(first.entries.length);
  session.call(1_000_000, 0);
  const { calls } = await until(next, ({ calls }) => calls?.changed.at(-1)[1][2] > 1);
  expect(calls.changed).toEqual([[2, [expect.any(Number), 1, expect.any(Number), 1_000_000]]]);
});

test("a store that is deleted is reported to an open page, which recovers when there is a new one", async () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("First", "a.txt");
  const next = await follow(await serve(sandbox));
  await next();
  sandbox.must("sh", ["-c", "rm .git/turnbook/ledger.db*"]);
  expect((await until(next, ({ heading }) => heading?.problem)).heading.problem).toContain("doctor --fix");
  sandbox.run(BINARY, ["doctor", "--fix"]);
  new ClaudeSession(sandbox).prompt("Again");
  await until(next, ({ sessions }) => sessions?.changed.some(([, { title }]) => title === "Again"));
});

test("a transcript joins checkpoints with waiting lines, and is then sent as its changes", async () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("First", "a.txt");
  sandbox.commit("Add a");
  session.turn("Second", "b.txt");
  const url = await serve(sandbox);
  const read = async (version) =>
    (await fetch(`${url.origin}/transcript${url.search}&lane=1&version=${version}`)).json();
  const prompts = ({ patch }) => patch.changed.flatMap(([, { role, text }]) => role === "user" ? text : []);
  const whole = await read("");
  expect(prompts(whole)).toEqual(["First", "Second"]);
  session.turn("Third", "c.txt");
  expect(prompts(await read(whole.version))).toEqual(["Third"]);
});

test("the same server runs from source under Deno", async () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).turn("First", "a.txt");
  const deno = [join(PROJECT, "node_modules/deno/deno"), "run", "--quiet", "--allow-all", join(PROJECT, "main.ts")];
  const url = await serve(sandbox, [...deno, "--inspect", session.id.slice(0, 8)]);
  expect(await (await fetch(url)).text()).toContain('id="boot"');
  const next = await follow(url);
  expect((await next()).sessions.changed[0][1]).toMatchObject({ id: session.id, title: "First" });
  session.prompt("Second");
  expect((await until(next, ({ lanes }) => lanes)).lanes.changed[0][1]).toMatchObject({ state: "active", turns: 2 });
});

test("wrong usage, an unknown session and a busy port each get a clear error", async () => {
  const sandbox = new Sandbox();
  const { port } = await serve(sandbox);
  const cases = [
    [["--inspect", "--port", "http"], 2, "0 to 65535"],
    [["--format", "svg", "--inspect"], 2, "mermaid, html"],
    [["--inspect=nobody"], 1, "no session nobody"],
    [["--inspect", "missing.yaml"], 2, "missing.yaml"],
    [["--inspect", "--port", port], 1, "it is in use"],
  ];
  for (const [args, status, message] of cases) {
    expect(sandbox.run(BINARY, args)).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(message) });
  }
});

test("the chart prints outside any repository", () => {
  const sandbox = new Sandbox({ agents: [] });
  expect(sandbox.turnbook(["--inspect", "--format", "mermaid"], { cwd: sandbox.home }))
    .toContain("\n  ended --> idle: contact");
});

test("an exported page holds no secret, wherever it was written, and no other session", () => {
  const sandbox = new Sandbox();
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const secrets = `${token} ACME-4711`;
  sandbox.write(".turnbook.json", JSON.stringify({ redact_patterns: ["ACME-\\d+"] }));
  sandbox.git(["switch", "-qc", "ACME-4711"]);
  new ClaudeSession(sandbox).turn("Somebody else's business", "other.txt");
  const session = new ClaudeSession(sandbox).prompt(`Use ${secrets}`).write("ACME-4711.txt", "x");
  session.shell(`git add -A && git commit -qm "Use ${secrets}"`);
  // The token straddles the place where long output is cut.
  const content = [{ type: "tool_result", tool_use_id: "t", content: `${"word ".repeat(796)}${token} and on` }];
  session.spawn(`Check ${secrets}`).call(1, 1, { text: secrets }).row("user", { content }).stop();
  const html = sandbox.turnbook(["--inspect", session.id, "--format", "html"]);
  expect(html).not.toMatch(/ghp_a1B2|ACME-4711|else's business/);
  const { views: [view], transcripts } = snapshotIn(html);
  expect(view.sessions.map(({ title }) => title)).toEqual(["Use [REDACTED] [REDACTED]"]);
  expect(view.entries.find(({ kind }) => kind === "commit").text).toBe("Use [REDACTED] [REDACTED]");
  expect(transcripts[view.lanes[1].ref][0].text).toBe("[REDACTED] [REDACTED]");
});

test("nothing is exported when the patterns cannot be read", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn("First", "a.txt");
  for (const settings of ["{", '{ "redact_patterns": ["("] }']) {
    sandbox.write(".turnbook.json", settings);
    expect(sandbox.run(BINARY, ["--inspect", "--format", "html"]))
      .toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("could not be redacted") });
  }
});

test("replay writes a redacted page for each failed script, also where two share a name", () => {
  const sandbox = new Sandbox({ agents: [] });
  sandbox.write(".turnbook.json", JSON.stringify({ redact_patterns: ["ACME-\\d+"] }));
  failingScript(sandbox, "ci/one/story.json", "Fix ACME-4711");
  failingScript(sandbox, "ci/two/story.json");
  sandbox.write("ci/passes.yaml", "steps: [git: status]\n");
  const { status, stdout } = sandbox.run(BINARY, ["replay", "ci", "--html", "pages"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("wrote pages/story.html")]);
  expect(readdirSync(join(sandbox.repo, "pages")).sort()).toEqual(["story-2.html", "story.html"]);
  const [{ heading, sessions }] = snapshotIn(sandbox.read("pages/story.html")).views;
  expect([heading.problem, sessions[0].title]).toEqual([expect.stringContaining("turn_count"), "Fix [REDACTED]"]);
  sandbox.turnbook(["replay", "ci/passes.yaml", "--html", "none"]);
  expect(existsSync(join(sandbox.repo, "none"))).toBe(false);
});
