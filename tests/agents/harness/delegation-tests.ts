import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { Sandbox } from "../../support/sandbox.ts";
import { marker } from "./script.ts";
import { scriptedAgent } from "./scripted-agent.ts";

/** A repository with the agent enabled, and its real CLI following `scripts`. */
export function enabledAgent(cli, scripts) {
  const sandbox = new Sandbox({ agents: [cli.name] });
  return { sandbox, ...scriptedAgent(cli, { cwd: sandbox.repo, home: sandbox.home }, scripts) };
}

/** Declares the tests that hold for any agent whose parent waits for its subagents. */
export function testDelegation(cli, { trailer }) {
  test("a subagent's commit shows the prompt, the task, the file and exactly the tokens that were served", async () => {
    const { sandbox, run, ledger } = enabledAgent(cli, {
      main: [{ delegate: "kid", description: "Write the notes" }],
      kid: [{ write: "notes.txt", content: "notes\n" }, { shell: "git add notes.txt && git commit -qm 'Add notes'" }],
    });
    const { sessionId } = await run(marker("main"));

    expect(sandbox.git(["log", "-1", "--format=%B"]).includes("Turnbook-Checkpoint: ")).toBe(trailer);
    expect(sandbox.explain()).toMatchObject([{
      files_touched: ["notes.txt"],
      token_usage: ledger.usage(),
      sessions: [{
        session_id: sessionId,
        prompts: [expect.stringContaining(marker("main"))],
        token_usage: ledger.usage("main"),
        tasks: [{
          parent_id: sessionId,
          task_description: expect.stringMatching(/Write the notes|script:kid/),
          state: "finished",
          files_touched: ["notes.txt"],
          token_usage: ledger.usage("kid"),
        }],
      }],
    }]);
    expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1, total_token_usage: ledger.usage() }]);
    expect(sandbox.faults()).toEqual([]);
  });

  test("parallel subagents keep their own files and tokens, and a resume adds a turn", async () => {
    const { sandbox, run, ledger } = enabledAgent(cli, {
      main: [[{ delegate: "one", description: "One" }, { delegate: "two", description: "Two" }]],
      one: [{ write: "one.txt", content: "one\n" }],
      two: [{ write: "two.txt", content: "two\n" }],
      again: [{ shell: "echo main > main.txt" }],
    });
    const { sessionId } = await run(marker("main"));
    await run(marker("again"), { resume: sessionId });

    const [session, ...others] = sandbox.sessions();
    expect(others).toEqual([]);
    expect(session).toMatchObject({
      state: "ended",
      turn_count: 2,
      files_touched: ["main.txt", "one.txt", "two.txt"],
      token_usage: ledger.usage("main", "again"),
    });
    expect(session.tasks.sort((a, b) => a.files_touched[0].localeCompare(b.files_touched[0]))).toMatchObject(
      ["one", "two"].map((name) => ({ files_touched: [`${name}.txt`], token_usage: ledger.usage(name) })),
    );
    expect(sandbox.faults()).toEqual([]);
  });

  test("a spent budget refuses the subagent's next tool and the next delegation, and the parent works on", async () => {
    const { sandbox, run, ledger } = enabledAgent(cli, {
      main: [
        { delegate: "kid", description: "Spend" },
        { delegate: "late", description: "Spend more" },
        { shell: "echo still working" },
      ],
      kid: [[{ shell: "true" }, { tokens: { input: 150_000, output: 1 } }], { write: "over.txt", content: "over\n" }],
      late: [{ say: "Never asked." }],
    });
    sandbox.turnbook(["budget", "set", "--max-tokens", "100000"]);
    await run(marker("main"));

    expect(ledger.resultsOf("kid")[1]).toContain("Turnbook refused");
    expect(ledger.resultsOf("main").slice(1)).toEqual([
      expect.stringContaining("Turnbook refused"),
      expect.stringContaining("still working"),
    ]);
    expect(ledger.callsOf("late")).toEqual([]);
    expect(sandbox.sessions()).toMatchObject([{ files_touched: [], total_token_usage: ledger.usage(), tasks: [{}] }]);
  });

  test("the agent's tools still work when the executable is gone", async () => {
    const { sandbox, run } = enabledAgent(cli, {
      main: [{ write: "a.txt", content: "a\n" }, { shell: "cp a.txt b.txt" }],
    });
    rmSync(`${sandbox.home}/.turnbook/bin/turnbook`);
    await run(marker("main"));
    expect(sandbox.read("b.txt")).toBe("a\n");
  });

  test("hooks at the user's level record a session that starts in a subfolder, once", async () => {
    const { sandbox, run, ledger } = enabledAgent(cli, { main: [{ write: "a.txt", content: "a\n" }] });
    sandbox.turnbook(["enable", "--agent", cli.name, "--user"]);
    sandbox.write("sub/kept.txt", "kept\n");
    await run(marker("main"), { cwd: `${sandbox.repo}/sub` });
    expect(sandbox.sessions()).toMatchObject([
      { state: "ended", turn_count: 1, files_touched: ["sub/a.txt"], token_usage: ledger.usage() },
    ]);
  });
}
