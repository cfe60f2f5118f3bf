import { expect, test } from "bun:test";
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { addRemote, cloneOf, pushQuietly } from "../support/team.ts";
import { claudeCode } from "./harness/clis/claude-code.ts";
import { geminiCli } from "./harness/clis/gemini-cli.ts";
import { codex } from "./harness/clis/codex.ts";
import { copilotCli } from "./harness/clis/copilot-cli.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

const SCRIPTS = {
  first: [[{ say: "The first answer." }, { write: "first.txt", content: "1\n" }], { shell: "echo a tool spoke" }],
  second: [{ delegate: "kid", description: "Write more" }, { say: "The second answer." }],
  kid: [{ write: "kid.txt", content: "2\n" }],
  third: [{ write: "third.txt", content: "3\n" }],
};

/** An author's session of two turns and two commits, shared. `between` runs between them. */
async function sharedSession(cli, between = async () => {}) {
  const box = new Sandbox({ agents: [cli.name] });
  const remote = addRemote(box);
  const { run } = scriptedAgent(cli, { cwd: box.repo, home: box.home }, SCRIPTS);
  const { sessionId } = await run(`The first prompt ${marker("first")}`);
  box.commit("One");
  await between((prompt) => run(prompt, { resume: sessionId }));
  await run(`The second prompt ${marker("second")}`, { resume: sessionId });
  box.commit("Two");
  pushQuietly(box);
  box.turnbook(["sync", "--remote", "origin"]);
  return { remote, sessionId, last: box.explain()[0].checkpoint_id };
}

/** Restores the session in the clone and gives it a third prompt. `heard` is the model's first request, as JSON. */
async function goOn(cli, mate) {
  mate.turnbook(["sync", "--remote", "origin"]);
  const { command } = mate.json(["resume", "HEAD"]);
  const requests = [];
  const read = (body, path) => {
    const request = cli.wire.read(body, path);
    if (request.tools.length > 0) requests.push(JSON.stringify(body));
    return request;
  };
  const listening = { ...cli, wire: { ...cli.wire, read } };
  const { run, ledger } = scriptedAgent(listening, { cwd: mate.repo, home: mate.home }, SCRIPTS);
  const { sessionId } = await run(`The third prompt ${marker("third")}`, { resume: command.at(-1) });
  return { heard: requests[0], ledger, sessionId };
}

for (const cli of [claudeCode, geminiCli, codex, copilotCli]) {
  test(`${cli.name} goes on in a second clone with the whole conversation, and only what is new is recorded`, async () => {
    const { remote, sessionId, last } = await sharedSession(cli);
    const mate = cloneOf(remote, { agents: [cli.name] });
    const { heard, ledger, ...resumed } = await goOn(cli, mate);
    mate.commit("Three");

    expect(resumed.sessionId).toBe(sessionId);
    expect(heard).toMatch(/first prompt.*first answer.*a tool spoke.*second prompt.*second answer.*third prompt/);
    const token_usage = ledger.usage("third");
    expect(mate.sessions()).toMatchObject([
      { session_id: sessionId, turn_count: 1, files_touched: ["third.txt"], tasks: [], total_token_usage: token_usage },
    ]);
    const [checkpoint] = mate.explain();
    expect(checkpoint).toMatchObject({
      token_usage,
      files_touched: ["third.txt"],
      sessions: [{ prompts: [`The third prompt ${marker("third")}`], previous_checkpoint: last }],
    });
    expect(mate.checkpointFile(checkpoint.checkpoint_id, "0/transcript.jsonl")).not.toMatch(
      /(first|second) (prompt|answer)/,
    );
    expect(mate.faults()).toEqual([]);
  });
}

test("Claude Code goes on from its summary after a compaction, in a folder with a long and odd name", async () => {
  const { remote } = await sharedSession(claudeCode, (run) => run("/compact"));
  const mate = cloneOf(remote, { agents: ["claude-code"] });
  const moved = join(mate.base, "é_ö v1.2", "long".repeat(50));
  mkdirSync(dirname(moved));
  renameSync(mate.repo, moved);
  mate.repo = moved;

  const { heard } = await goOn(claudeCode, mate);
  expect(heard).toMatch(/summary below.*second prompt.*second answer.*third prompt/);
  expect(heard).not.toContain("first prompt");
});
