import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import { copilotCli } from "./harness/clis/copilot-cli.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

function start(scripts, { cli = copilotCli, agents = ["copilot-cli"] } = {}) {
  const sandbox = new Sandbox({ agents });
  return { sandbox, ...scriptedAgent(cli, { cwd: sandbox.repo, home: sandbox.home }, scripts) };
}

const spending = [{ say: "Finished." }, { tokens: { input: 20_000, output: 10 } }];
const cheap = { tokens: { input: 10, output: 1 } };

test.each([[["copilot-cli"]], [["copilot-cli", "claude-code"]]])(
  "with %j enabled, a subagent's commit is recorded once, and a spent budget refuses the next one",
  async (agents) => {
    const { sandbox, run, ledger } = start(
      {
        main: [
          { delegate: "writer", description: "Write the notes" },
          { delegate: "writer", description: "Write more" },
        ],
        writer: [
          [{ write: "notes.txt", content: "one\ntwo\n" }, cheap],
          [{ shell: "git add notes.txt && git commit -qm 'Add the notes'" }, cheap],
          spending,
        ],
      },
      { agents },
    );
    sandbox.turnbook(["budget", "set", "--max-tokens", "10000", "--max-spawns", "2"]);
    const { sessionId } = await run(`Get the notes written ${marker("main")}`);

    expect(sandbox.explain()).toMatchObject([{
      files_touched: ["notes.txt"],
      token_usage: ledger.usage(),
      sessions: [{
        session_id: sessionId,
        agent: "copilot-cli",
        prompts: [`Get the notes written ${marker("main")}`],
        token_usage: ledger.usage("main"),
        tasks: [{
          parent_id: sessionId,
          task_description: "Write the notes",
          state: "finished",
          files_touched: ["notes.txt"],
          token_usage: ledger.usage("writer"),
        }],
      }],
    }]);
    expect(ledger.resultsOf("main")[1]).toContain("(shared_budget_tokens)");
    expect(sandbox.json(["budget", sessionId]).sessions).toMatchObject([{ spawns: 1, exhausted: true }]);
    expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1, total_token_usage: ledger.usage() }]);
    expect(sandbox.faults()).toEqual([]);

    const shown = sandbox.turnbook(["explain", "--transcript"]);
    for (const text of ["git add notes.txt", "Finished.", "(shared_budget_tokens)"]) expect(shown).toContain(text);
    const kept = sandbox.checkpointFile(sandbox.explain()[0].checkpoint_id, "0/transcript.jsonl");
    expect(kept).not.toMatch(/You are|current_datetime|hook\.start/);
  },
);

test("a nested subagent's commit of a person's change is linked, and a resume counts each call once", async () => {
  const { sandbox, run, ledger } = start({
    first: [{ say: "Ready." }],
    second: [{ delegate: "kid", description: "Kid" }],
    kid: [{ delegate: "grandkid", description: "Grandkid" }],
    grandkid: [{ shell: "git commit -qam 'Commit for the person'" }],
  });
  const { sessionId } = await run(marker("first"));
  sandbox.write("README.md", "Changed by hand.\n");
  await run(marker("second"), { resume: sessionId });

  expect(sandbox.git(["log", "-1", "--format=%B"])).toContain("Turnbook-Checkpoint: ");
  expect(sandbox.explain()).toMatchObject([{ token_usage: ledger.usage() }]);
  const [session] = sandbox.sessions();
  expect(session).toMatchObject({
    turn_count: 2,
    files_touched: [],
    tasks: [
      { parent_id: sessionId, task_description: "Kid", token_usage: ledger.usage("kid") },
      { parent_id: session.tasks[0].task_id, task_description: "Grandkid", token_usage: ledger.usage("grandkid") },
    ],
  });
});

test("a parent that reports its end while a subagent runs is waiting, and its wake-up is the same turn", async () => {
  let meanwhile;
  const { sandbox, run, ledger } = start({
    main: [{ delegate: "kid", description: "Commit", background: true }],
    kid: [
      { shell: "sleep 1.5" },
      [{ until: () => meanwhile = sandbox.sessions() }, { shell: "echo a > a.txt; git add -A; git commit -qm Add" }],
    ],
  });
  await run(marker("main"));
  expect(meanwhile).toMatchObject([{ state: "awaiting_subagents", tasks: [{ state: "running" }] }]);
  expect(sandbox.explain()).toMatchObject([{ token_usage: ledger.usage(), sessions: [{ prompts: [marker("main")] }] }]);
  expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1, tasks: [{ state: "finished" }] }]);
});

test("a subagent that is written to again stays one task, until the budget refuses that too", async () => {
  const input = { message: marker("more") };
  const learnId = () => input.agent_id = ledger.resultsOf("main")[0].match(/agent_id: ([\w-]+)/)[1];
  // Copilot answers each notification with a call of its own, which takes one step of the script.
  const revive = [{ shell: "sleep 1" }, { say: "Skipped." }, [{ until: learnId }, { tool: "write_agent", input }]];
  const { sandbox, run, ledger } = start({
    main: [{ delegate: "kid", description: "Kid", background: true }, ...revive, ...revive],
    kid: [[{ say: "Ready." }, cheap]],
    more: [[{ write: "more.txt", content: "more\n" }, cheap], spending],
  });
  sandbox.turnbook(["budget", "set", "--max-tokens", "10000"]);
  await run(marker("main"));

  expect(ledger.resultsOf("main").at(-1)).toContain("(shared_budget_tokens)");
  expect(sandbox.sessions()).toMatchObject([{
    turn_count: 1,
    total_token_usage: ledger.usage(),
    tasks: [{ state: "finished", files_touched: ["more.txt"], token_usage: ledger.usage("kid", "more") }],
  }]);
});

test("of three subagents that are asked for at once, a cap of two admits two, and they keep their tools", async () => {
  const { sandbox, run, ledger } = start({
    main: [["One", "Two", "Three"].map((description) => ({ delegate: "kid", description }))],
    kid: [{ shell: "sleep 0.3" }, { shell: "echo working" }],
  });
  sandbox.turnbook(["budget", "set", "--max-spawns", "2"]);
  const { sessionId } = await run(marker("main"));
  expect(ledger.resultsOf("main").filter((text) => text.includes("(spawn_limit)"))).toHaveLength(1);
  expect(ledger.resultsOf("kid").filter((text) => text.includes("working"))).toHaveLength(2);
  expect(sandbox.json(["budget", sessionId]).sessions).toMatchObject([{ spawns: 2 }]);
});

test("a failed edit claims nothing, and a background command claims what it wrote", async () => {
  const edit = { old_str: "absent", new_str: "new" };
  const { sandbox, run } = start({
    main: [
      { tool: "edit", input: edit },
      { tool: "bash", input: { command: "sleep 0.5; echo late > late.txt", description: "Wait", mode: "async" } },
      [{ until: () => Bun.sleep(1500) }, { say: "Done." }],
    ],
  });
  edit.path = join(sandbox.repo, "README.md");
  await run(marker("main"));
  sandbox.write("README.md", "new\n");
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 1, files_touched: ["late.txt"] }]);
});

test("dozens of calls side by side count once, though the usage table and the transcript both list them", async () => {
  const { sandbox, run, ledger } = start({
    main: [["One", "Two", "Three"].map((description) => ({ delegate: "kid", description }))],
    kid: Array(12).fill({ shell: "true" }),
  });
  await run(marker("main"));
  expect(sandbox.sessions()).toMatchObject([{ total_token_usage: ledger.usage() }]);
  expect(sandbox.json(["usage", "--all"]).total).toMatchObject(ledger.usage());
});

test("tools still work when the executable is gone", async () => {
  const { sandbox, run } = start({ main: [{ write: "a.txt", content: "a\n" }] });
  rmSync(join(sandbox.home, ".turnbook/bin/turnbook"));
  await run(marker("main"));
  expect(sandbox.read("a.txt")).toBe("a\n");
});

test("doctor asks for trust exactly when Copilot skips the hooks, which it never does at the user's level", async () => {
  const prepare = (start) => {
    const { command, env: { COPILOT_ALLOW_ALL: _, ...env } } = copilotCli.prepare(start);
    return { command, env };
  };
  const { sandbox, run } = start({ main: [] }, { cli: { ...copilotCli, prepare } });
  const afterRun = async () => {
    await run(marker("main"));
    return [sandbox.sessions().length, sandbox.run(BINARY, ["doctor"]).stdout.includes("not trusted")];
  };
  const trust = (trustedFolders) =>
    sandbox.write(join(sandbox.home, ".copilot/config.json"), JSON.stringify({ trustedFolders }));

  expect(await afterRun()).toEqual([0, true]);
  trust([sandbox.base]);
  expect(await afterRun()).toEqual([1, false]);
  sandbox.write(".github/copilot/settings.json", '{ "disableAllHooks": true }');
  expect(await afterRun()).toEqual([1, false]);
  rmSync(join(sandbox.repo, ".github/copilot"), { recursive: true });
  trust([]);
  sandbox.turnbook(["enable", "--agent", "copilot-cli", "--user"]);
  expect(await afterRun()).toEqual([2, false]);
});
