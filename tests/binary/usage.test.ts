import { expect, test } from "bun:test";
import { appendFileSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateClaudeLogs } from "../../bench/claude-logs.ts";
import { capturesOf, playCapture } from "../support/captures.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const row = (id, timestamp, input_tokens, fields = {}) => ({
  type: "assistant",
  timestamp,
  requestId: `req_${id}`,
  message: { id: `msg_${id}`, model: "claude-opus-5-6", usage: { input_tokens, output_tokens: 1 } },
  ...fields,
});

const logOf = (sandbox, name) => join(sandbox.home, ".claude/projects/-repo", `${name}.jsonl`);
const all = (sandbox, args = [], env = {}) => sandbox.json(["usage", "--all", ...args], { cwd: sandbox.home, env });
const inputs = ({ rows }) => Object.fromEntries(rows.map(({ key, input_tokens }) => [key, input_tokens]));
const indexFolder = (sandbox) => join(sandbox.home, ".cache/turnbook/usage");

test("usage groups a repository's calls in every way, to one total", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Go").call(1_000_000, 0);
  const child = session.spawn("Help").call(7, 0, { model: "nobody-knows" }).stop();
  const by = (key) => sandbox.json(["usage", "--by", key]);
  expect(inputs(by("session"))).toEqual({ [session.id]: 1_000_007 });
  expect(inputs(by("task"))).toEqual({ [session.id]: 1_000_000, [child.id]: 7 });
  expect(inputs(by("agent"))).toEqual({ "claude-code": 1_000_007 });
  expect(inputs(by("branch"))).toEqual({ main: 1_000_007 });
  expect(by("model").rows).toMatchObject([
    { key: "claude-opus-5-6", cost_usd: 4 },
    { cost_usd: null, unpriced_calls: 1 },
  ]);
  expect(by("month").total).toMatchObject({ api_call_count: 2, cost_usd: 4, unpriced_calls: 1 });
  expect(sandbox.turnbook(["usage", "--by", "model"])).toMatch(
    /\$4\.00 +█{12}\n.*unpriced\nTotal .* 1,000,007 .*\$4\.00\+/,
  );
});

test.each([[[]], [["--all"]]])("days are those of the user's time zone, or of --timezone %p", (mode) => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  const times = ["2026-03-08T04:59:00Z", "2026-03-08T18:29:00Z", "2026-03-08T18:31:00Z", "2026-03-09T04:01:00Z"];
  sandbox.append(session.transcript, ...times.map((time, index) => row(index, time, 10 ** index)));
  session.stop();
  const days = (args, env) => inputs(sandbox.json(["usage", ...mode, ...args], { env }));
  expect(days([])).toEqual({ "2026-03-08": 111, "2026-03-09": 1000 });
  // The clocks went forward in New York on that day.
  expect(days([], { TZ: "America/New_York" })).toEqual({ "2026-03-07": 1, "2026-03-08": 110, "2026-03-09": 1000 });
  expect(days(["--timezone", "Asia/Kolkata"])).toEqual({ "2026-03-08": 11, "2026-03-09": 1100 });
  expect(days(["--timezone", "Asia/Kolkata", "--since", "20260308", "--until", "2026-03-08"])).toEqual({
    "2026-03-08": 11,
  });
});

test.each([["--since", "2026-02-30"], ["--until", "yesterday"], ["--timezone", "Mars/Base"], ["--by", "colour"]])(
  "%s %s is wrong usage",
  (option, value) => {
    const { status, stderr } = new Sandbox().run(BINARY, ["usage", option, value]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(value) });
  },
);

test("a name in the CSV stays text in a spreadsheet", () => {
  const sandbox = new Sandbox({ agents: [] });
  sandbox.append(logOf(sandbox, "s"), row(1, "2026-03-08T12:00:00Z", 5, { gitBranch: '=SUM(1,"é")' }));
  expect(sandbox.turnbook(["usage", "--all", "--by", "branch", "--csv"]).split("\n")[1]).toStartWith(
    `"'=SUM(1,""é"")",5,0,0,1,1,`,
  );
});

test("history outlives a log that is rewritten or deleted, and a half line counts once it is whole", () => {
  const sandbox = new Sandbox({ agents: [] });
  const log = logOf(sandbox, "s");
  const [first, second, third] = [1, 10, 100].map((tokens) =>
    JSON.stringify(row(tokens, "2026-03-08T12:00:00Z", tokens))
  );
  sandbox.write(log, `${first}\n${second.slice(0, -5)}`);
  expect(all(sandbox).total.input_tokens).toBe(1);
  appendFileSync(log, `${second.slice(-5)}\n`);
  expect(all(sandbox).total.input_tokens).toBe(11);
  writeFileSync(log, `${second}\n${third}\n`);
  expect(all(sandbox).total.input_tokens).toBe(111);
  rmSync(log);
  expect(all(sandbox).total).toMatchObject({ input_tokens: 111, api_call_count: 3 });
  expect(all(sandbox, [], { CLAUDE_CONFIG_DIR: join(sandbox.home, "other") }).rows).toEqual([]);
});

test("a fork's copy of a call counts once, and goes to the session that made it when that is read", () => {
  const sandbox = new Sandbox({ agents: [] });
  sandbox.append(
    logOf(sandbox, "fork"),
    row(1, "2026-03-08T12:00:00Z", 5, { sessionId: "fork", requestSessionId: "source" }),
  );
  expect(inputs(all(sandbox, ["--by", "session"]))).toEqual({ fork: 5 });
  sandbox.append(logOf(sandbox, "source"), row(1, "2026-03-08T12:00:00Z", 5, { sessionId: "source" }));
  expect(inputs(all(sandbox, ["--by", "session"]))).toEqual({ source: 5 });
});

test("a price that is given later applies to the calls already read", () => {
  const sandbox = new Sandbox({ agents: [] });
  new ClaudeSession(sandbox).call(1_000_000, 0, { model: "our-own" });
  expect(sandbox.json(["usage", "--all"]).total.cost_usd).toBeNull();
  sandbox.write(".turnbook.json", JSON.stringify({ prices: { "our-own": { input: 3, output: 9 } } }));
  expect(sandbox.json(["usage", "--all"]).total.cost_usd).toBe(3);
});

test("a damaged index is set aside and rebuilt, and a newer one is left alone", () => {
  const sandbox = new Sandbox({ agents: [] });
  new ClaudeSession(sandbox).call(5, 1);
  const before = all(sandbox);
  const index = join(indexFolder(sandbox), readdirSync(indexFolder(sandbox))[0]);
  truncateSync(index, 40);
  const rebuilt = sandbox.run(BINARY, ["usage", "--all", "--json"]);
  expect([JSON.parse(rebuilt.stdout), rebuilt.stderr]).toEqual([before, expect.stringContaining("damaged")]);
  expect(readdirSync(indexFolder(sandbox))).toHaveLength(2);

  writeFileSync(index, '{"version": 2}\n');
  expect(sandbox.run(BINARY, ["usage", "--all"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("newer version"),
  });
  expect(sandbox.read(index)).toBe('{"version": 2}\n');
});

test("logs that are read by two processes give each call once, and the same again from the index", () => {
  const sandbox = new Sandbox({ agents: [] });
  const { calls } = generateClaudeLogs(join(sandbox.home, ".claude"), { seed: 7, bytes: 40e6, sessionBytes: 200e3 });
  const first = all(sandbox);
  expect(first.total.api_call_count).toBe(calls);
  expect(all(sandbox)).toEqual(first);
});

test.each(capturesOf("claude-code").filter(([name]) => /fork|clear|nested|branch|error/.test(name)))(
  "the logs of %s give the totals that its hooks gave",
  (_, text) => {
    const sandbox = new Sandbox();
    playCapture(sandbox, "claude-code", text);
    const byTask = (args) => sandbox.json(["usage", "--by", "task", ...args]);
    expect(byTask(["--all"])).toEqual(byTask([]));
  },
);

test("a running total that grows and then restarts is counted by its rises", () => {
  const sandbox = new Sandbox({ agents: [] });
  const session = join(sandbox.home, ".factory/sessions/-repo/s1");
  sandbox.append(`${session}.jsonl`, { type: "session_start", id: "s1" });
  const totals = [100, 250, 30].map((inputTokens) => {
    sandbox.write(
      `${session}.settings.json`,
      JSON.stringify({ model: "claude-opus-5-6", tokenUsage: { inputTokens, outputTokens: 1 } }),
    );
    return all(sandbox).total.input_tokens;
  });
  expect(totals).toEqual([100, 250, 280]);
});
