/** A session goes on while its commit is still to be linked. */
import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { commitPausing, loseLastHook } from "../support/commit-faults.ts";
import { whileLocked } from "../support/locked-store.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const WITHOUT_HOOKS = "git add -A && git -c core.hooksPath=/dev/null commit -q -m 'Add a'";

const linksOf = (sandbox, rev = "HEAD") =>
  sandbox.json(["explain", rev]).checkpoints.map((it) => [it.files_touched.join(), it.token_usage?.input_tokens]);

function interruptedCommit(sandbox, session) {
  session.prompt("Add a").call(100, 10).write("a.txt", "Add a\n").call(200, 20);
  session.hook("PreToolUse", { tool_name: "Bash", tool_input: { command: WITHOUT_HOOKS }, tool_use_id: "toolu_1" });
  sandbox.must("sh", ["-c", WITHOUT_HOOKS]);
}

/** Each makes a commit of the session's first turn, and runs `goOn` before anything has linked it. */
const DELAYS = {
  "its last hook is slow": async (sandbox, session, goOn) => {
    session.turn("Add a", "a.txt");
    await commitPausing(sandbox, goOn);
  },
  "its last hook is lost": (sandbox, session, goOn) => {
    session.turn("Add a", "a.txt");
    const restore = loseLastHook(sandbox);
    sandbox.commit("Add a");
    restore();
    goOn();
  },
  "the store is locked": (sandbox, session, goOn) => {
    session.turn("Add a", "a.txt");
    whileLocked(sandbox, () => {
      sandbox.commit("Add a");
      goOn();
    });
  },
  "it runs no hooks and its command is interrupted": (sandbox, session, goOn) => {
    interruptedCommit(sandbox, session);
    goOn();
  },
  "it runs no hooks and the store is locked": (sandbox, session, goOn) => {
    session.prompt("Add a").call(100, 10).write("a.txt", "Add a\n").call(200, 20);
    whileLocked(sandbox, () => {
      session.shell(WITHOUT_HOOKS).stop();
      goOn();
    });
  },
};

test.each(Object.keys(DELAYS))("where %s, a commit takes no calls of a later turn", async (delay) => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  await DELAYS[delay](sandbox, session, () => session.prompt("Explain it").call(5000, 10).stop());
  expect(linksOf(sandbox)).toEqual([["a.txt", 300]]);
});

test.each(Object.keys(DELAYS))("where %s, a later edit of its file is left for the next commit", async (delay) => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  const goOn = () => session.prompt("Add more").call(5000, 10).write("a.txt", "Add a\nand more\n").stop();
  await DELAYS[delay](sandbox, session, goOn);
  sandbox.must(BINARY, ["status"]);
  sandbox.commit("Add more");
  expect([linksOf(sandbox, "HEAD~"), linksOf(sandbox)]).toEqual([[["a.txt", 300]], [["a.txt", 5000]]]);
  expect(sandbox.json(["explain", "HEAD~"]).checkpoints[0].sessions[0].prompts).toEqual(["Add a"]);
});

test("two turns' commits that run no hooks and meet a locked store each get their own turn", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  whileLocked(sandbox, () => {
    session.prompt("Add a").call(300, 10).shell(`echo a >a.txt && ${WITHOUT_HOOKS}`).stop();
    session.prompt("Add b").call(5000, 10).shell(`echo b >b.txt && ${WITHOUT_HOOKS}`).stop();
  });
  expect([linksOf(sandbox, "HEAD~"), linksOf(sandbox)]).toEqual([[["a.txt", 300]], [["b.txt", 5000]]]);
});

test("a person's commit that meets a locked store is linked to the command that wrote its file", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Add a").call(300, 10);
  const fields = { tool_name: "Bash", tool_input: { command: "./generate" }, tool_use_id: "toolu_1" };
  session.hook("PreToolUse", fields);
  sandbox.write("a.txt", "a\n");
  whileLocked(sandbox, () => {
    session.hook("PostToolUse", fields);
    session.stop();
    sandbox.commit("Add a");
  });
  expect(linksOf(sandbox)).toEqual([["a.txt", 300]]);
});

test.each(["a report", "the next commit", "another session"])(
  "a commit that runs no hooks is linked by %s when its agent dies in the same command",
  async (reader) => {
    const sandbox = new Sandbox();
    const agent = Bun.spawn(["sleep", "60"]);
    sandbox.env.TURNBOOK_AGENT_PID = String(agent.pid);
    interruptedCommit(sandbox, new ClaudeSession(sandbox));
    const commit = sandbox.git(["rev-parse", "HEAD"]);
    agent.kill();
    await agent.exited;
    delete sandbox.env.TURNBOOK_AGENT_PID;
    if (reader === "the next commit") sandbox.commit("Add nothing");
    if (reader === "another session") new ClaudeSession(sandbox).prompt("Hello");
    expect(linksOf(sandbox, commit)).toEqual([["a.txt", 300]]);
  },
);

test("a spooled edit belongs to the prompt that it was made for, though the transcript has later ones", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  whileLocked(sandbox, () => session.turn("Add a", "a.txt").prompt("Explain it").call(5000, 10).stop());
  sandbox.commit("Add a");
  expect(sandbox.explain()[0].sessions).toMatchObject([{ prompts: ["Add a", "Explain it"], changes: [{ prompt: 0 }] }]);
});

test("a commit that runs no hooks keeps its files when somebody else commits before its command has ended", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  interruptedCommit(sandbox, session);
  sandbox.commit("Add nothing");
  session.stop();
  expect([linksOf(sandbox, "HEAD~"), linksOf(sandbox)]).toEqual([[["a.txt", 300]], []]);
});

test("a command that a spooled stop has ended does not claim what the person wrote before it was applied", () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Test it").call(300, 10);
  session.hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "./test" }, tool_use_id: "toolu_1" });
  whileLocked(sandbox, () => session.stop());
  sandbox.write("mine.txt", "mine\n");
  sandbox.commit("Add mine");
  expect(linksOf(sandbox)).toEqual([]);
});
