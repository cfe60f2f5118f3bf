import { expect, test } from "bun:test";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { spawn } from "node:child_process";
import { Sandbox } from "../support/sandbox.ts";
import { installed } from "./harness/cli.ts";
import { codex } from "./harness/clis/codex.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

function start(scripts, cli = codex, sandbox = new Sandbox({ agents: ["codex"] })) {
  return { sandbox, ...scriptedAgent(cli, { cwd: sandbox.repo, home: sandbox.home }, scripts) };
}

/** Codex with its command line changed. */
function started(change) {
  const prepare = (start) => {
    const { command, env } = codex.prepare(start);
    return { command: change(command), env };
  };
  return { ...codex, prepare };
}

const collaborate = (tool, input) => ({ namespace: "collaboration", tool, input });
const wait = collaborate("wait_agent", { timeout_ms: 30_000 });

test("a subagent's commit shows the prompt, the task and the file, and a spent budget refuses the next one", async () => {
  const { sandbox, run, ledger } = start({
    main: [
      { delegate: "writer", description: "Write the notes" },
      { delegate: "writer", description: "Write more" },
      collaborate("followup_task", { target: "write_the_notes", message: marker("writer") }),
    ],
    writer: [
      { write: "notes.txt", content: "one\ntwo\n" },
      { shell: "git add notes.txt && git commit -qm 'Add the notes'" },
      [{ say: "Committed." }, { tokens: { input: 200_000, output: 10 } }],
    ],
  });
  sandbox.turnbook(["budget", "set", "--max-tokens", "100000"]);
  const { sessionId } = await run(`Get the notes written ${marker("main")}`);

  expect(sandbox.explain()).toMatchObject([{
    files_touched: ["notes.txt"],
    token_usage: ledger.usage(),
    sessions: [{
      session_id: sessionId,
      agent: "codex",
      prompts: [`Get the notes written ${marker("main")}`],
      token_usage: ledger.usage("main"),
      tasks: [{
        parent_id: sessionId,
        task_description: "write_the_notes",
        state: "finished",
        files_touched: ["notes.txt"],
        token_usage: ledger.usage("writer"),
      }],
    }],
  }]);
  const refused = expect.stringContaining("(shared_budget_tokens)");
  expect(ledger.resultsOf("main").slice(1)).toEqual([refused, refused]);
  expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1, total_token_usage: ledger.usage() }]);
  expect(sandbox.faults()).toEqual([]);

  const shown = sandbox.turnbook(["explain", "--transcript"]);
  for (const text of ["git add notes.txt", "Committed.", "(shared_budget_tokens)"]) expect(shown).toContain(text);
  const kept = sandbox.checkpointFile(sandbox.explain()[0].checkpoint_id, "0/transcript.jsonl");
  expect(kept).not.toMatch(/You are|environment_context|base_instructions/);
});

test("nested, forked and followed-up subagents each have their own calls and files", async () => {
  const { sandbox, run, ledger } = start({
    first: [{ delegate: "kid", description: "Kid" }],
    kid: [{ delegate: "grandkid", description: "Grandkid" }],
    grandkid: [{ shell: "echo deep > deep.txt" }],
    second: [
      { write: "main.txt", content: "main\n" },
      collaborate("spawn_agent", { task_name: "twin", fork_turns: "all", message: marker("twin") }),
      wait,
      collaborate("followup_task", { target: "twin", message: marker("more") }),
      wait,
    ],
    twin: [{ write: "twin.txt", content: "twin\n" }],
    more: [{ shell: "apply_patch <<'END'\n*** Begin Patch\n*** Add File: more.txt\n+more\n*** End Patch\nEND" }],
  });
  const { sessionId } = await run(marker("first"));
  await run(marker("second"), { resume: sessionId });
  sandbox.commit("Add four files");

  const [session] = sandbox.sessions();
  expect(session).toMatchObject({
    turn_count: 2,
    token_usage: ledger.usage("first", "second"),
    tasks: [
      { parent_id: sessionId, state: "finished", files_touched: [], token_usage: ledger.usage("kid") },
      { parent_id: session.tasks[0].task_id, files_touched: ["deep.txt"], token_usage: ledger.usage("grandkid") },
      { state: "finished", files_touched: ["more.txt", "twin.txt"], token_usage: ledger.usage("twin", "more") },
    ],
  });
  expect(sandbox.explain()).toMatchObject([{ token_usage: ledger.usage() }]);
  expect(sandbox.faults()).toEqual([]);
});

test("the first generation's tools are held to the budget too, whether they start, message or resume a subagent", async () => {
  const v1 = (tool, input) => ({ namespace: "multi_agent_v1", tool, input });
  const [targets, message, resume] = [[], { message: "Go on" }, {}];
  const learnId = () => targets.push(message.target = resume.id = JSON.parse(ledger.resultsOf("main")[0]).agent_id);
  const { sandbox, run, ledger } = start({
    main: [
      v1("spawn_agent", { message: marker("kid") }),
      [{ until: learnId }, v1("wait_agent", { targets, timeout_ms: 30_000 })],
      v1("spawn_agent", { message: marker("kid") }),
      v1("send_input", message),
      v1("resume_agent", resume),
    ],
    kid: [[{ say: "Done." }, { tokens: { input: 200_000, output: 10 } }]],
  }, started((command) => command.map((word) => word.replace("gpt-6.2-sol", "gpt-5.5"))));
  sandbox.turnbook(["budget", "set", "--max-tokens", "100000"]);
  await run(marker("main"));

  expect(ledger.resultsOf("main").slice(2)).toEqual(Array(3).fill(expect.stringContaining("(shared_budget_tokens)")));
  expect(sandbox.sessions()).toMatchObject([{ total_token_usage: ledger.usage(), tasks: [{ state: "finished" }] }]);
});

test("a running subagent that is out of budget loses its tools, and its parent works on", async () => {
  const { sandbox, run, ledger } = start({
    main: [{ delegate: "kid", description: "Spend" }, { write: "main.txt", content: "main\n" }],
    kid: [[{ shell: "true" }, { tokens: { input: 200_000, output: 10 } }], { write: "kid.txt", content: "kid\n" }],
  });
  sandbox.turnbook(["budget", "set", "--max-tokens", "100000"]);
  await run(marker("main"));
  expect(ledger.resultsOf("kid").at(-1)).toContain("(shared_budget_tokens)");
  expect(sandbox.git(["status", "--porcelain"])).toBe("?? main.txt");
});

test("a subagent that has spent its own budget gets no follow-up, though a new one may start", async () => {
  const { sandbox, run, ledger } = start({
    main: [
      { delegate: "costly", description: "Costly" },
      collaborate("followup_task", { target: "costly", message: "Go on" }),
      { delegate: "cheap", description: "Cheap" },
    ],
    costly: [[{ say: "Done." }, { tokens: { input: 10, output: 200_000 } }]],
    cheap: [],
  });
  sandbox.turnbook(["budget", "set", "--max-task-cost", "1"]);
  await run(marker("main"));
  expect(ledger.resultsOf("main")[1]).toContain("(task_budget)");
  expect(ledger.callsOf("cheap")).toHaveLength(1);
});

test("an ephemeral session's usage is unknown, so a token cap admits no second subagent", async () => {
  const { sandbox, run, ledger } = start({
    main: [{ delegate: "kid", description: "One" }, { delegate: "kid", description: "Two" }],
    kid: [],
  });
  sandbox.turnbook(["budget", "set", "--max-tokens", "100000"]);
  await run(marker("main"), { args: ["--ephemeral"] });
  expect(ledger.resultsOf("main")[1]).toContain("(usage_unreported)");
  expect(sandbox.sessions()).toMatchObject([{ total_token_usage: null, tasks: [{ state: "finished" }] }]);
});

test("a failed patch claims nothing, and a command that outlasts its call claims what it wrote", async () => {
  const exec = (code) => ({ namespace: "functions", tool: "exec", input: `text(await tools.${code})` });
  const patch = "*** Begin Patch\n*** Update File: ../README.md\n@@\n-absent\n+new\n*** End Patch";
  const { sandbox, run } = start({
    main: [
      exec(`apply_patch(${JSON.stringify(patch)})`),
      exec(`exec_command({ cmd: "sleep 0.6; echo late > late.txt", yield_time_ms: 250 })`),
      [{ until: () => Bun.sleep(1000) }, { say: "Done." }],
    ],
  });
  const cwd = join(sandbox.repo, "pkg");
  mkdirSync(cwd);
  sandbox.write(join(sandbox.home, ".codex/config.toml"), `[projects."${sandbox.repo}"]\ntrust_level = "trusted"\n`);
  await run(marker("main"), { cwd });
  sandbox.write("README.md", "new\n");
  expect(sandbox.sessions()).toMatchObject([{ files_touched: ["pkg/late.txt"] }]);
});

/** The hooks as Codex itself lists them for its review screen. */
async function listHooks({ repo, env }) {
  const server = spawn("node", [installed("@openai/codex/bin/codex.js"), "app-server"], { cwd: repo, env });
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [repo] } },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    return result.data[0].hooks;
  }
}

test.each([[[]], [["--user"]]])(
  "after enable %j, doctor reports trust exactly when Codex runs the hooks",
  async (level) => {
    const sandbox = new Sandbox({ agents: [] });
    sandbox.turnbook(["enable", "--agent", "codex", ...level]);
    const asking = started((command) => command.filter((word) => word !== "--dangerously-bypass-hook-trust"));
    const { run } = start({ main: [] }, asking, sandbox);
    const doctor = () => sandbox.run(join(sandbox.home, ".turnbook/bin/turnbook"), ["doctor"]).stdout;

    await run(marker("main"));
    expect(sandbox.sessions()).toEqual([]);
    expect(doctor()).toContain("9 of 9 hooks are not trusted");

    for (const { key, currentHash } of await listHooks(sandbox)) {
      appendFileSync(
        join(sandbox.home, ".codex/config.toml"),
        `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
      );
    }
    await run(marker("main"));
    expect(sandbox.sessions()).toMatchObject([{ state: "ended", turn_count: 1 }]);
    expect(doctor()).toContain("hooks trusted");

    const config = join(sandbox.home, ".codex/config.toml");
    const approved = sandbox.read(config);
    const switches = [
      [`${approved}[features]\nhooks = false\n`, "switched off"],
      [approved.replaceAll("trusted_hash", "enabled = false\ntrusted_hash"), "9 of 9 hooks are disabled"],
    ];
    for (const [text, finding] of switches) {
      sandbox.write(config, text);
      await run(marker("main"));
      expect(sandbox.sessions()).toHaveLength(1);
      expect(doctor()).toContain(finding);
    }
  },
);

test("hooks that are enabled from a linked worktree run there", async () => {
  const sandbox = new Sandbox({ agents: [] });
  const cwd = join(sandbox.base, "linked");
  sandbox.git(["worktree", "add", "-q", cwd]);
  sandbox.turnbook(["enable", "--agent", "codex"], { cwd });
  const { run, ledger } = start(
    { main: [{ shell: "echo a > a.txt; git add a.txt; git commit -qm Add" }] },
    codex,
    sandbox,
  );
  sandbox.write(join(sandbox.home, ".codex/config.toml"), `[projects."${sandbox.repo}"]\ntrust_level = "trusted"\n`);
  await run(marker("main"), { cwd });
  expect(sandbox.explain("HEAD", { cwd })).toMatchObject([{ files_touched: ["a.txt"], token_usage: ledger.usage() }]);
});
