import { expect, test } from "bun:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../support/sandbox.ts";
import { ALL_CLIS } from "./harness/all-clis.ts";
import { claudeCode } from "./harness/clis/claude-code.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

function underBudget(cli, caps, scripts) {
  const sandbox = new Sandbox({ agents: [cli.name] });
  sandbox.turnbook(["budget", "set", ...caps]);
  return { sandbox, ...scriptedAgent(cli, { cwd: sandbox.repo, home: sandbox.home }, scripts) };
}

test("Claude Code delegates until the budget is spent, makes no call for the next subagent, and finishes", async () => {
  const costing60Cents = [[{ say: "Found it." }, { tokens: { output: 30_000 } }]];
  const { sandbox, run, ledger } = underBudget(claudeCode, ["--max-cost", "1"], {
    main: [
      ...["first", "second", "third"].map((name) => ({ delegate: name, description: name })),
      { write: "result.txt", content: "done\n" },
    ],
    first: costing60Cents,
    second: costing60Cents,
    third: costing60Cents,
    resumed: [{ delegate: "third", description: "again" }],
  });
  const { sessionId } = await run(marker("main"), { args: ["--model", "claude-opus-5-6"] });
  await run(marker("resumed"), { resume: sessionId });

  expect(ledger.callsOf("first", "second", "third").map(({ who }) => who)).toEqual(["first", "second"]);
  expect(ledger.resultsOf("main")[2]).toContain("(shared_budget)");
  expect(ledger.resultsOf("resumed")[0]).toContain("(shared_budget)");
  expect(sandbox.read("result.txt")).toBe("done\n");
  expect(sandbox.json(["budget"]).sessions).toMatchObject([{ cumulative_cost: 1.2, remaining: 0, spawns: 2 }]);
  expect(sandbox.sessions()).toMatchObject([{ unattributed_cost_usd: 0 }]);
  expect(sandbox.faults()).toEqual([]);
});

test("Claude Code starts exactly as many of its parallel subagents as the cap allows", async () => {
  const { run, ledger } = underBudget(claudeCode, ["--max-spawns", "3"], {
    main: [Array.from({ length: 8 }, (_, index) => ({ delegate: "child", description: `Part ${index}` }))],
    child: [{ shell: "echo working" }],
  });
  await run(marker("main"));
  expect(ledger.resultsOf("child")).toEqual(Array(3).fill(expect.stringContaining("working")));
  expect(ledger.resultsOf("main").filter((text) => text.includes("(spawn_limit)"))).toHaveLength(5);
});

test("a forked skill, which no hook can refuse, is counted and loses its first tool past the cap", async () => {
  const useSkill = { tool: "Skill", input: { skill: "survey" } };
  const { sandbox, run, ledger } = underBudget(claudeCode, ["--max-spawns", "1"], {
    main: [useSkill, useSkill],
    forked: [{ shell: "echo working" }],
  });
  sandbox.write(
    ".claude/skills/survey/SKILL.md",
    `---\ndescription: Survey\ncontext: fork\n---\n${marker("forked")}\n`,
  );
  await run(marker("main"), { args: ["--allowedTools", "Skill"] });
  expect(ledger.resultsOf("forked").map((text) => text.match(/working|spawn_limit/)[0]).sort())
    .toEqual(["spawn_limit", "working"]);
  expect(sandbox.json(["budget"]).sessions).toMatchObject([{ spawns: 2 }]);
});

/** Each subagent's model ignores refusals and asks for this many tools. The cap is reached with the fifth call in all. */
const TOOLS = 10;
const CALLS_ALLOWED = 5;

/** Agents write a call down a moment after it ends, and no real model answers faster than that. */
const RESPONSE_MS = 250;

// The overshoot that these print is what docs/budgets.md reports.
for (const cli of ALL_CLIS) {
  test.each([1, 4])(`${cli.name} loses its tools soon after the cap, with %d running`, async (running) => {
    const { run, ledger } = underBudget(cli, ["--max-tokens", String(CALLS_ALLOWED * 10_000)], {
      main: [Array.from({ length: running }, (_, index) => ({ delegate: "child", description: `Part ${index}` }))],
      child: Array.from({ length: TOOLS }, (_, index) => [
        { until: () => sleep(RESPONSE_MS) },
        { shell: `echo ran-${index}` },
        { tokens: { input: 9_000, output: 1_000 } },
      ]),
    });
    await run(marker("main"));
    const tools = ledger.resultsOf("child").filter((text) => !text.includes("Turnbook refused")).length;
    const over = { tools: tools - (CALLS_ALLOWED - 1), calls: ledger.callsOf("child").length - CALLS_ALLOWED };
    console.log(`${cli.name}, ${running} running: ${over.tools} tools and ${over.calls} calls past the cap`);
    expect(over.tools).toBeGreaterThanOrEqual(1 - running);
    expect(over.tools).toBeLessThanOrEqual(2 * running);
    // The other agents cannot halt a subagent, so it calls its model for as long as that goes on asking.
    if (cli === claudeCode) expect(over.calls).toBeLessThanOrEqual(5 * running);
  });
}
