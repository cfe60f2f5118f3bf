import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { everythingKept } from "../support/team.ts";
import { ALL_CLIS } from "./harness/all-clis.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

/** Commits a session that has the word "confidential" in every kind of text. */
async function commitSession(cli, settings) {
  const box = new Sandbox({ agents: [cli.name] });
  box.write(".git/turnbook/settings.json", JSON.stringify(settings));
  const { run } = scriptedAgent(
    cli,
    { cwd: box.repo, home: box.home },
    {
      main: [
        { shell: "echo confidential" },
        { delegate: "kid", description: "A confidential task" },
        { say: "confidential" },
      ],
      kid: [{ write: "a.txt", content: "confidential\n" }, { say: "A confidential report" }],
    },
  );
  await run(`A confidential prompt ${marker("main")}`);
  box.commit("Work");
  expect(box.explain()[0].files_touched).toEqual(["a.txt"]);
  return box;
}

const traces = (box) => everythingKept(box).match(/.{0,60}confidential.{0,20}/gi) ?? [];

for (const cli of ALL_CLIS) {
  test(`metadata_only keeps none of ${cli.name}'s text`, async () => {
    expect(traces(await commitSession(cli, { metadata_only: true }))).toEqual([]);
  });

  test(`prune leaves none of ${cli.name}'s text`, async () => {
    const box = await commitSession(cli, {});
    expect(traces(box)).not.toEqual([]);
    box.turnbook(["prune", "HEAD"]);
    box.turnbook(["sessions"]);
    expect(traces(box)).toEqual([]);
  });
}
