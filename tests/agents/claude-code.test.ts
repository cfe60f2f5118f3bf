import { expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { claudeCode } from "./harness/clis/claude-code.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

function start(scripts) {
  const sandbox = new Sandbox();
  return { sandbox, ...scriptedAgent(claudeCode, { cwd: sandbox.repo, home: sandbox.home }, scripts) };
}

test("a person's commit shows the prompt, the subagents, the files and exactly the tokens that were served", async () => {
  const { sandbox, run, ledger } = start({
    main: [{ write: "main.txt", content: "main\n" }, { delegate: "kid", description: "Write more" }],
    kid: [{ shell: "echo kid > kid.txt" }, { delegate: "grandkid", description: "Write yet more" }],
    grandkid: [{ write: "grandkid.txt", content: "grandkid\n" }],
  });
  const { sessionId } = await run(marker("main"));
  sandbox.commit("Add three files");

  const [checkpoint, ...others] = sandbox.explain();
  expect(others).toEqual([]);
  expect(checkpoint).toMatchObject({
    files_touched: ["grandkid.txt", "kid.txt", "main.txt"],
    token_usage: ledger.usage(),
    sessions: [{
      session_id: sessionId,
      prompts: [marker("main")],
      token_usage: ledger.usage("main"),
      tasks: [
        {
          parent_id: sessionId,
          task_description: "Write more",
          files_touched: ["kid.txt"],
          token_usage: ledger.usage("kid"),
        },
        { task_description: "Write yet more", files_touched: ["grandkid.txt"], token_usage: ledger.usage("grandkid") },
      ],
    }],
  });
  const [kid, grandkid] = checkpoint.sessions[0].tasks;
  expect(grandkid.parent_id).toBe(kid.task_id);
  expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1 }]);
  expect(sandbox.faults()).toEqual([]);
  // The system prompt begins with these words.
  expect(sandbox.checkpointFile(checkpoint.checkpoint_id, "0/transcript.jsonl")).not.toContain("You are a");
});

test("a background subagent's commit is its parent's, and the calls after it join the checkpoint", async () => {
  const { sandbox, run, ledger } = start({
    main: [{ delegate: "kid", description: "Commit", background: true }],
    kid: [{ shell: "sleep 0.5; echo kid > kid.txt && git add -A && git commit -qm 'Add kid'" }],
  });
  await run(marker("main"));
  expect(sandbox.git(["log", "-1", "--format=%B"])).toContain("Turnbook-Checkpoint: ");
  expect(sandbox.explain()).toMatchObject([{
    token_usage: ledger.usage(),
    sessions: [{ tasks: [{ state: "finished", files_touched: ["kid.txt"] }] }],
  }]);
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 1, total_token_usage: ledger.usage() }]);
});

test("a subagent that commits in its own worktree is linked there", async () => {
  const input = {
    description: "Isolated",
    prompt: marker("kid"),
    subagent_type: "general-purpose",
    isolation: "worktree",
    run_in_background: false,
  };
  const { sandbox, run, ledger } = start({
    main: [{ tool: "Agent", input }],
    kid: [{ shell: "echo kid > kid.txt && git add kid.txt && git commit -qm 'Add kid'" }],
  });
  await run(marker("main"));
  const commit = sandbox.git(["log", "--all", "-1", "--format=%H", "--grep=Add kid"]);
  expect(sandbox.explain(commit)).toMatchObject([{ files_touched: ["kid.txt"], token_usage: ledger.usage() }]);
});

test("a session that starts in a subfolder, is resumed and is forked counts each call once", async () => {
  const { sandbox, run, ledger } = start({
    one: [{ say: "One." }],
    two: [{ say: "Two." }],
    three: [{ say: "Three." }],
  });
  const cwd = join(sandbox.repo, "pkg");
  mkdirSync(cwd);
  const { sessionId } = await run(marker("one"), { cwd });
  await run(marker("two"), { cwd, resume: sessionId });
  const original = ledger.usage();
  await run(marker("three"), { cwd, resume: sessionId, args: ["--fork-session"] });
  expect(sandbox.sessions()).toMatchObject([
    { turn_count: 1, token_usage: ledger.usage("three") },
    { session_id: sessionId, turn_count: 2, token_usage: original },
  ]);
});
