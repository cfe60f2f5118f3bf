/** The shared stories, for the agents that report only sums and so have no count of calls. */
import { afterAll, describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BINARY } from "../support/sandbox.ts";

const folder = mkdtempSync(join(tmpdir(), "turnbook-stories-"));
cpSync(join(import.meta.dir, "../../fixtures/scenarios"), folder, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

const stories = readdirSync(join(folder, "_any-agent"));
for (const name of stories) {
  const file = join(folder, "_any-agent", name);
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(/api_call_count: \d+/g, "api_call_count: null"));
}

/** The stories that an agent cannot act out. */
const UNFIT = {
  // Its tokens come only with `stop`, none for subagents, and nothing wakes a parent.
  "cursor": /child|race|wake|late-report|killed|^calls-/,
  // A Worker is resumed and stopped in ways of its own, which its own scripts cover.
  "factory-droid": /message-and-kill/,
};

describe.each(Object.entries(UNFIT))("%s", (agent, unfit) => {
  test.each(stories.filter((name) => !/^(_|summed-)/.test(name) && !unfit.test(name)))(
    "%s replays as it expects",
    (name) => {
      const script = join(agent, `shared-${name}`);
      writeFileSync(join(folder, script), `include: [_steps.yaml, ../_any-agent/${name}]\n`);
      const { stdout, stderr } = spawnSync(BINARY, ["replay", script], { cwd: folder, encoding: "utf8" });
      expect(stdout + stderr).toBe(`ok      ${script}\n\n1 passed\n`);
    },
    60_000,
  );
});
