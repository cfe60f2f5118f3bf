import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { join, relative } from "node:path";
import { findScripts } from "../../adapters/replay/script.ts";
import { BINARY } from "../support/sandbox.ts";

const project = join(import.meta.dir, "../..");

for (const script of findScripts([join(project, "fixtures/scenarios")]).map((path) => relative(project, path))) {
  test(`${script} replays as it expects`, () => {
    const replay = spawnSync(BINARY, ["replay", script], { cwd: project, encoding: "utf8" });
    expect(replay.stdout + replay.stderr).toBe(`ok      ${script}\n\n1 passed\n`);
    expect(replay.status).toBe(0);
  });
}
