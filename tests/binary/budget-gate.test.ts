import { describe, expect, test } from "bun:test";
import { DatabaseSync } from "node:sqlite";
import { budgeted, standing, startSpawn, toolCall, trySpawn, tryTool, unadmitted } from "../support/budget.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { lockStore } from "../support/locked-store.ts";

// An output token of the sessions' default model costs $20 per million, so 50,000 cost a dollar.

describe("a dollar cap", () => {
  test("a running subagent that passes it stops new spawns and its own tools, also after a resume", () => {
    const { parent } = budgeted("--max-cost", "1");
    const child = parent.spawn("explore").call(0, 45_000);
    expect(tryTool(child)).toBeNull();
    child.call(0, 15_000);
    expect([trySpawn(parent), tryTool(child), tryTool(parent)]).toEqual(["shared_budget", "shared_budget", null]);
    expect(tryTool(child, "StructuredOutput")).toBeNull();

    parent.hook("SessionEnd", { reason: "other" });
    parent.hook("SessionStart", { source: "resume" });
    parent.prompt("Go on");
    expect([trySpawn(parent), tryTool(child), tryTool(parent)]).toEqual(["shared_budget", "shared_budget", null]);
    expect(standing(parent)).toMatchObject({ cumulative_cost: 1.2, max_total_cost: 1, remaining: 0, exhausted: true });
  });

  test("is shared by all descendants, reached at exactly its amount, and ignores the parent and other sessions", () => {
    const { sandbox, parent } = budgeted("--max-cost", "1");
    const child = parent.call(0, 500_000).spawn("outer").call(0, 35_000);
    const grandchild = child.spawn("inner").call(0, 5_000);
    grandchild.stop();
    expect(trySpawn(parent)).toBeNull();
    // A transcript can be flushed after its subagent's last hook.
    grandchild.call(0, 10_000);
    expect(trySpawn(parent)).toBe("shared_budget");
    expect(trySpawn(new ClaudeSession(sandbox).prompt("Another session"))).toBeNull();
  });

  test("counts a subagent that has fired no hook", () => {
    const { sandbox, parent } = budgeted("--max-cost", "1");
    new ClaudeSession(sandbox, { id: "silent", parent }).call(0, 60_000);
    expect(trySpawn(parent)).toBe("shared_budget");
  });

  test("still holds a subagent that outlives a cleared conversation, and leaves the new session free", () => {
    const { sandbox, parent } = budgeted("--max-cost", "1");
    const child = parent.spawn("long").call(0, 30_000);
    parent.hook("SessionEnd", { reason: "clear" });
    const cleared = new ClaudeSession(sandbox);
    cleared.hook("SessionStart", { source: "clear" });
    const moved = new ClaudeSession(sandbox, { id: child.id, parent: cleared }).call(0, 30_000);
    expect([tryTool(moved), trySpawn(cleared.prompt("New work"))]).toEqual(["shared_budget", null]);
    expect([standing(parent).cumulative_cost, standing(cleared).cumulative_cost]).toEqual([1.2, 0]);
  });

  test("covers what a subagent starts after the conversation was cleared", () => {
    const { sandbox, parent } = budgeted("--max-cost", "1");
    const { id } = parent.spawn("long");
    parent.hook("SessionEnd", { reason: "clear" });
    const moved = new ClaudeSession(sandbox, { id, parent: new ClaudeSession(sandbox) });
    expect(tryTool(moved.spawn("nested").call(0, 60_000))).toBe("shared_budget");
    expect(standing(parent)).toMatchObject({ cumulative_cost: 1.2, spawns: 2 });
  });

  test("in an uncommitted shared file holds a subagent that works in a worktree of its own", () => {
    const { sandbox, parent } = budgeted();
    const prices = { "in-house": { input: 1, output: 20 } };
    sandbox.write(".turnbook.json", JSON.stringify({ budget: { max_total_cost: 1 }, prices }));
    const child = parent.spawn("isolated").call(0, 60_000, { model: "in-house" });
    sandbox.git(["worktree", "add", "-q", child.cwd = `${sandbox.base}/isolated`]);
    expect(tryTool(child)).toBe("shared_budget");
  });

  test("lets running subagents finish if asked, but not delegate, and stops one that starts too late", () => {
    const { parent } = budgeted("--max-cost", "1", "--let-running-finish");
    const [child, early] = [parent.spawn("admitted"), unadmitted(parent)];
    child.call(0, 60_000);
    expect([tryTool(child), tryTool(early), trySpawn(child)]).toEqual([null, null, "shared_budget"]);
    expect(tryTool(unadmitted(parent))).toBe("shared_budget");
  });

  test("refuses a message that would revive a subagent, but not one to an ancestor", () => {
    const { parent } = budgeted("--max-cost", "1");
    const child = parent.spawn("outer");
    const grandchild = child.spawn("inner").call(0, 60_000);
    const message = (from, to) => tryTool(from, "SendMessage", { to: to.id });
    expect([message(parent, child), message(child, grandchild)]).toEqual(["shared_budget", "shared_budget"]);
    expect([message(grandchild, child), message(grandchild, parent)]).toEqual([null, null]);
    expect(message(child, { id: "main" })).toBeNull();
  });
});

test("a token cap counts every kind of token and needs no price", () => {
  const { parent } = budgeted("--max-tokens", "1000");
  const child = parent.spawn("explore").call(400, 99, { model: "unheard-of", usage: { cache_read_input_tokens: 500 } });
  expect([trySpawn(parent), tryTool(child)]).toEqual([null, null]);
  child.call(1, 0);
  expect([trySpawn(parent), tryTool(child)]).toEqual(["shared_budget_tokens", "shared_budget_tokens"]);
});

test("a task cap stops one subagent and its revival, and nobody else", () => {
  const { parent } = budgeted("--max-task-cost", "0.5");
  const [greedy, modest] = [parent.spawn("greedy").call(0, 25_000), parent.spawn("modest").call(0, 24_000)];
  expect([tryTool(greedy), tryTool(modest), trySpawn(parent)]).toEqual(["task_budget", null, null]);
  expect(tryTool(parent, "SendMessage", { to: greedy.id })).toBe("task_budget");
});

describe("a spawn cap", () => {
  test("admits exactly its number of 20 racing spawns, some from subagents and one delivered twice", async () => {
    const { parent } = budgeted("--max-spawns", "7");
    const callers = [parent, parent.spawn("first"), parent.spawn("second")];
    const asks = Array.from({ length: 20 }, (_, index) => [callers[index % 3], `toolu_${index}`]);
    const answers = await Promise.all([asks[0], ...asks].map(([caller, id]) => startSpawn(caller, id)));
    expect(answers[0]).toBe(answers[1]);
    expect(answers.slice(1).filter((reason) => reason === null)).toHaveLength(5);
    expect(standing(parent)).toMatchObject({ spawns: 7, exhausted: true, refusals: { spawn_limit: 15 } });
  });

  test("waits for a store that is locked for longer than other hooks wait", async () => {
    const { sandbox, parent } = budgeted("--max-spawns", "1");
    const unlock = lockStore(sandbox);
    setTimeout(unlock, 1200);
    expect(await startSpawn(parent)).toBeNull();
  });

  test("gives a repeated hook the same answer, and judges it anew once the cap is raised", () => {
    const { sandbox, parent } = budgeted("--max-spawns", "1");
    expect(["a", "a", "b"].map((id) => trySpawn(parent, id))).toEqual([null, null, "spawn_limit"]);
    parent.stop().prompt("Again");
    expect(trySpawn(parent, "b")).toBe("spawn_limit");
    sandbox.turnbook(["budget", "set", "--max-spawns", "2"]);
    expect(trySpawn(parent, "b")).toBeNull();
  });

  test.each([
    ["its tool fails", (parent) => parent.hook("PostToolUseFailure", toolCall("Agent", {}, "a"))],
    [
      "its tool is denied",
      (parent) =>
        parent.row("user", { role: "user", content: [{ type: "tool_result", tool_use_id: "a", is_error: true }] }),
    ],
    ["the turn ends", (parent) => parent.call(1, 1).stop().prompt("Again")],
    ["the turn is cut off", (parent) => parent.call(1, 1).prompt("Something else")],
  ])("gives a place back when no subagent took it and %s", (_, happen) => {
    const { parent } = budgeted("--max-spawns", "1");
    expect([trySpawn(parent, "a"), trySpawn(parent)]).toEqual([null, "spawn_limit"]);
    happen(parent);
    expect([trySpawn(parent), trySpawn(parent)]).toEqual([null, "spawn_limit"]);
  });

  test("keeps a finished subagent's place, and does not count its revival", () => {
    const { parent } = budgeted("--max-spawns", "1");
    const child = parent.spawn("only").stop();
    parent.stop().prompt("Again");
    expect([trySpawn(parent), tryTool(parent, "SendMessage", { to: child.id })]).toEqual(["spawn_limit", null]);
    child.hook("SubagentStart");
    expect([tryTool(child), standing(parent).spawns]).toEqual([null, 1]);
  });

  test("does not stop an admitted subagent that starts after its place was given to another", () => {
    const { parent } = budgeted("--max-spawns", "1");
    trySpawn(parent);
    parent.stop().prompt("Again");
    const other = parent.spawn("other");
    expect([tryTool(unadmitted(parent)), tryTool(other)]).toEqual([null, null]);
  });

  test("counts a workflow's subagents as they appear, and stops those past the cap at their first tool", () => {
    const { parent } = budgeted("--max-spawns", "3");
    expect(tryTool(parent, "Workflow")).toBeNull();
    const workers = Array.from({ length: 5 }, () => unadmitted(parent));
    expect(workers.reverse().map((worker) => tryTool(worker))).toEqual([
      "spawn_limit",
      "spawn_limit",
      null,
      null,
      null,
    ]);
    expect([standing(parent).spawns, tryTool(parent, "Workflow")]).toEqual([5, "spawn_limit"]);
  });

  test("does not let a forked skill take the place of a subagent that was admitted", () => {
    const { sandbox, parent } = budgeted("--max-spawns", "1");
    trySpawn(parent, "toolu_own");
    const [skill, own] = [unadmitted(parent), unadmitted(parent)];
    sandbox.write(own.transcript.replace(/jsonl$/, "meta.json"), '{"toolUseId": "toolu_own"}');
    expect([tryTool(own), tryTool(skill)]).toEqual([null, "spawn_limit"]);
  });
});

describe("a refusal", () => {
  function spent() {
    const { sandbox, parent } = budgeted("--max-cost", "1");
    return { sandbox, parent, child: parent.spawn("private label").call(0, 60_000) };
  }

  test("is the same bytes for the same reason, whoever asks for what", () => {
    const [one, other] = [spent(), spent()];
    const replies = [
      one.parent.hook("PreToolUse", toolCall("Agent", { description: "secret plan" })),
      other.child.hook("PreToolUse", toolCall("Bash", { command: "cat /etc/hostname" })),
    ];
    expect(replies[0]).toBe(replies[1]);
    expect(JSON.parse(replies[0]).hookSpecificOutput).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("go on without delegating"),
    });
  });

  test("halts a subagent that keeps trying, but not one that asked for several tools at once, and never the parent", () => {
    const { parent, child } = spent();
    const halts = (session, name = "Read") => JSON.parse(session.hook("PreToolUse", toolCall(name))).continue === false;
    expect([halts(child), halts(child), halts(child), halts(child.call(1, 1))]).toEqual([false, false, false, false]);
    expect(halts(child.call(1, 1))).toBe(true);
    expect(Array.from({ length: 10 }, () => halts(parent.call(1, 1), "Agent"))).not.toContain(true);
  });

  test("leaves no trace of the tool: what a person then changes is not the session's", () => {
    const { sandbox, parent, child } = spent();
    tryTool(child, "Bash", { command: "touch a.txt" });
    tryTool(child, "Write", { file_path: `${sandbox.repo}/b.txt`, content: "b\n" });
    for (const name of ["a", "b"]) sandbox.write(`${name}.txt`, `${name}\n`);
    child.stop();
    parent.stop();
    sandbox.commit("By hand");
    expect([parent.report().files_touched, sandbox.explain()]).toEqual([[], []]);
  });

  test("is in the journal, and in exactly one checkpoint", () => {
    const { sandbox, parent, child } = spent();
    tryTool(child);
    child.stop();
    parent.write("a.txt", "a\n").shell("git add -A && git commit -qm First");
    trySpawn(parent);
    parent.stop().turn("More", "b.txt");
    sandbox.commit("Second");
    expect(sandbox.explain("HEAD^")[0].sessions[0].refusals).toMatchObject([
      { owner: child.id, reason: "shared_budget" },
      { owner: parent.id, reason: "shared_budget" },
    ]);
    expect(sandbox.explain()[0].sessions[0].refusals).toEqual([]);
    using database = new DatabaseSync(`${sandbox.repo}/.git/turnbook/ledger.db`);
    expect(database.prepare("SELECT data FROM journal WHERE kind = 'refusal'").all()).toHaveLength(2);
  });
});

test("with no budget nothing is refused, and one that is set later counts what was spent", () => {
  const { sandbox, parent } = budgeted();
  const child = parent.spawn("explore").call(0, 5_000_000);
  expect([trySpawn(parent), tryTool(child)]).toEqual([null, null]);
  sandbox.turnbook(["budget", "set", "--max-cost", "1"]);
  expect(trySpawn(parent)).toBe("shared_budget");
  sandbox.turnbook(["budget", "off"]);
  expect([trySpawn(parent), tryTool(child)]).toEqual([null, null]);
});

test.each([1e18, 1e308])(
  "a price of %d that is taken back leaves nothing of itself in totals or the budget",
  (price) => {
    const { sandbox, parent } = budgeted("--max-cost", "0.001");
    parent.spawn("Work").call(100, 10).call(200, 20).stop();
    const costs = () => [standing(parent).cumulative_cost, sandbox.sessions()[0].tasks[0].token_usage.cost_usd];
    const before = costs();
    sandbox.write(".turnbook.json", JSON.stringify({ prices: { "claude-opus-5-6": { input: price, output: price } } }));
    expect(costs()).not.toEqual(before);
    sandbox.write(".turnbook.json", "{}");
    expect(costs()).toEqual([0.0018, 0.0018]);
    expect(trySpawn(parent)).toBe("shared_budget");
  },
);
