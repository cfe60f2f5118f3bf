import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { createServer } from "node:http";
import { capturesOf, playCapture } from "../support/captures.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

test("each cache tier has its own price, and an unknown model has none until the user gives one", () => {
  const sandbox = new Sandbox();
  const cache_creation = { ephemeral_5m_input_tokens: 1e6, ephemeral_1h_input_tokens: 1e6 };
  const usage = { cache_creation_input_tokens: 2e6, cache_creation };
  const known = new ClaudeSession(sandbox).prompt("Cache").call(0, 0, { model: "claude-opus-4-5", usage }).stop();
  const unknown = new ClaudeSession(sandbox).prompt("Other").call(1e6, 0, { model: "in-house" }).stop();
  expect(known.report().token_usage.cost_usd).toBe(16.25);
  expect(unknown.report().token_usage).toMatchObject({ cost_usd: null, unpriced_calls: 1 });
  expect(sandbox.json(["prices"]).models).toMatchObject([
    { model: "claude-opus-4-5", source: expect.stringContaining("genai-prices"), rates: { cache_write_1h: 10 } },
    { model: "in-house", source: null, rates: null },
  ]);
  expect(sandbox.turnbook(["prices"])).toMatch(/in-house .* unpriced/);

  sandbox.write(".git/turnbook/settings.json", '{"prices": {"in-house": {"input": 3, "output": 9}}}');
  expect(unknown.report().token_usage).toMatchObject({ cost_usd: 3, unpriced_calls: 0 });
  expect(sandbox.turnbook(["prices"])).toMatch(/in-house +3\.00 .* 9\.00 +personal settings/);
});

test("a named model is shown with its long-context rates", () => {
  expect(new Sandbox({ agents: [] }).json(["prices", "gpt-6.2-sol"]).models).toMatchObject([
    { rates: { input: 2, output: 10 }, long_context: [{ above: 272_000, rates: { input: 4, output: 15 } }] },
  ]);
});

test("an updated table prices past calls, and a failed update keeps it", async () => {
  const model = { id: "claude-next", match: { equals: "claude-next" }, prices: { input_mtok: 7, output_mtok: 1 } };
  const table = JSON.stringify([{ id: "anthropic", models: [model] }]);
  const bodies = { "/good": table, "/cut": table.slice(0, 30), "/empty": "[]" };
  const asked = [];
  await using server = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(bodies[url] ? 200 : 500, { connection: "close" }).end(bodies[url]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const sandbox = new Sandbox();
  const update = async (path) =>
    (await sandbox.start(BINARY, ["prices", "update", `http://127.0.0.1:${server.address().port}${path}`]).done).status;
  const session = new ClaudeSession(sandbox).prompt("Try it").call(1e6, 0, { model: "claude-next" }).stop();

  expect(session.report().token_usage.cost_usd).toBeNull();
  expect([await update("/good"), await update("/cut"), await update("/empty"), await update("/down")]).toEqual([
    0,
    1,
    1,
    1,
  ]);
  expect(session.report().token_usage.cost_usd).toBe(7);
  expect(asked).toEqual(["/good", "/cut", "/empty", "/down"]);
});

describe("Claude Code's own total", () => {
  const RATES = { input_tokens: 4, cache_read_input_tokens: 0.2, output_tokens: 20 };
  const costOf = ({ usage }) =>
    (Object.entries(RATES).reduce((sum, [kind, rate]) => sum + usage[kind] * rate, 0) +
      usage.cache_creation.ephemeral_5m_input_tokens * 5 + usage.cache_creation.ephemeral_1h_input_tokens * 8) / 1e6;

  test.each(capturesOf("claude-code"))(
    "in the recording %s is our dollars plus the calls in no transcript",
    (name, text) => {
      const sandbox = new Sandbox();
      const { ledger, files } = playCapture(sandbox, "claude-code", text);
      const sessions = sandbox.sessions();
      const totalOf = ({ session_id }) =>
        Object.entries(files).find(([path]) => path.endsWith(`${session_id}.jsonl`))[1]
          .findLast(({ type }) => type === "cost-state").totalCostUSD;
      const sum = (values) => values.reduce((total, value) => total + value, 0);
      // A fork's total goes on from its source's.
      const theirs = name === "g-resume-fork" ? Math.max(...sessions.map(totalOf)) : sum(sessions.map(totalOf));
      const unattributed = sessions.map(({ unattributed_cost_usd }) => unattributed_cost_usd);
      const ours = sum(sessions.map(({ total_token_usage }) => total_token_usage.cost_usd));

      expect(unattributed).not.toContain(null);
      expect(sum(unattributed)).toBeCloseTo(Math.max(0, theirs - ours), 8);
      if (ledger.some(({ inTranscript }) => inTranscript === "partial")) return;
      const absent = sum(ledger.filter(({ inTranscript }) => inTranscript === "absent").map(costOf));
      expect(ours + absent).toBeCloseTo(theirs, 8);
    },
  );

  const leave = (session, totalCostUSD, startTime = 1) => {
    session.sandbox.append(session.transcript, { type: "cost-state", totalCostUSD, startTime });
    session.hook("SessionEnd", { reason: "other" });
  };

  test("stays out of checkpoints and the budget, and is not eaten up by calls after a resume", () => {
    const sandbox = new Sandbox();
    const session = new ClaudeSession(sandbox).prompt("Write").call(0, 50_000).write("a.txt", "a\n").stop();
    expect(session.report().unattributed_cost_usd).toBeNull();
    leave(session, 1.5);
    sandbox.commit("Add a");
    expect(sandbox.explain()[0].token_usage.cost_usd).toBe(1);
    expect(sandbox.json(["budget"]).sessions[0].cumulative_cost).toBe(0);
    expect(session.prompt("More").call(0, 10_000).report().unattributed_cost_usd).toBe(0.5);
  });

  test("explains nothing for a fork whose source was never recorded", () => {
    const fork = new ClaudeSession(new Sandbox());
    fork.row("assistant", { id: "m1", usage: { input_tokens: 5 }, content: [] }, { requestSessionId: "elsewhere" });
    leave(fork.prompt("Go on").call(0, 50_000).stop(), 9);
    expect(fork.report().unattributed_cost_usd).toBeNull();
  });
});

test("a call in fast mode costs that mode's price, in the ledger and in the agent's logs", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Hurry");
  for (const speed of ["fast", "standard"]) session.call(0, 1_000_000, { usage: { speed } });
  session.stop();
  for (const source of [[], ["--all"]]) {
    expect(sandbox.json(["usage", "--by", "model", ...source]).rows).toMatchObject([
      { key: "claude-opus-5-6-fast", cost_usd: 40 },
      { key: "claude-opus-5-6", cost_usd: 20 },
    ]);
  }
});
