/** The settings editors and the script parser, fed spoiled copies of valid input. STRESS_SEED picks the spoiling. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { AGENT_NAMES, AGENTS } from "../../adapters/agents/list.ts";
import { Failure } from "../../adapters/failure.ts";
import { findRepository } from "../../adapters/git/repository.ts";
import { configState, installConfig, removeConfig } from "../../adapters/install/config-file.ts";
import { setJsonc } from "../../adapters/jsonc-file.ts";
import { plan } from "../../adapters/replay/plan.ts";
import { loadScript } from "../../adapters/replay/script.ts";
import { readSettings, sharedSettingsFile } from "../../adapters/settings.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { CANARY, spoiled } from "../support/mutations.ts";
import { seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

const SEED = Number(process.env.STRESS_SEED ?? 1);
const ROUNDS = Number(process.env.STRESS_ROUNDS ?? 400);

/** The message with which `work` refuses, or null. It is short, and anything but a refusal fails the test. */
function refusalOf(text, work) {
  try {
    work();
    return null;
  } catch (error) {
    if (
      !(error instanceof Failure) || error.message.length > 2000 ||
      /call stack|is not a function|undefined is not/.test(error.message)
    ) {
      throw new Error(`${error.message.slice(0, 300)}, with ${text.slice(0, 300)}`, { cause: error.stack.slice(-600) });
    }
    return error.message;
  }
}

test.each(AGENT_NAMES)("%s's spoiled settings take the hooks and give them back, or stay untouched", async (name) => {
  const sandbox = new Sandbox({ agents: [] });
  const undo = join(sandbox.base, "undo");
  const random = seeded(SEED);
  for (const config of (await AGENTS[name].setup()).setup.repositoryConfigs(findRepository(sandbox.repo))) {
    installConfig(config, undo);
    const ours = config.entries ? sandbox.read(config.file) : "{}";
    const theirs = { ...JSON.parse(ours.replaceAll("turnbook", "other")), env: { TOKEN: CANARY } };
    removeConfig(config, undo);
    for (let round = 0; round < ROUNDS / 4; round++) {
      const text = spoiled(theirs, random);
      sandbox.write(config.file, text);
      const refusal = refusalOf(text, () => installConfig(config, undo));
      if (refusal) expect(refusal).not.toContain(CANARY);
      else {
        expect(configState(config)).toBe("installed");
        removeConfig(config, undo);
      }
      expect(sandbox.read(config.file) === text).toBe(true);
    }
  }
});

test("Turnbook's own spoiled settings are read and edited, or refused and left untouched", () => {
  const sandbox = new Sandbox({ agents: [] });
  const [file, paths] = [sharedSettingsFile(sandbox.repo), storePaths(join(sandbox.repo, ".git"))];
  const valid = { metadata_only: false, trailer: true, budget: { max_total_cost: 5, max_total_spawns: 3 } };
  sandbox.write(file, JSON.stringify(valid));
  expect(readSettings(paths, sandbox.repo).trailer).toBe(true);
  const random = seeded(SEED);
  for (let round = 0; round < ROUNDS; round++) {
    const text = spoiled(valid, random);
    sandbox.write(file, text);
    refusalOf(text, () => readSettings(paths, sandbox.repo));
    if (refusalOf(text, () => setJsonc(file, ["budget", "max_total_cost"], 7))) expect(sandbox.read(file)).toBe(text);
    else expect(JSON.parse(sandbox.read(file)).budget.max_total_cost).toBe(7);
  }
});

test("a spoiled script is planned, or refused with its place", () => {
  const sandbox = new Sandbox({ agents: [] });
  const folder = join(import.meta.dirname, "../../fixtures/scenarios");
  const [shared, own, story] = ["_any-agent/_steps", "cursor/_steps", "cursor/subagents-are-tasks"]
    .map((name) => parse(readFileSync(join(folder, `${name}.yaml`), "utf8"), { merge: true }));
  const valid = { ...story, include: undefined, actors: own.actors, define: { ...shared.define, ...own.define } };
  const file = join(sandbox.base, "script.yaml");
  const attempt = (text) => {
    sandbox.write(file, text);
    return refusalOf(text, () => [...plan(loadScript(file), sandbox.base, () => 0)]);
  };
  expect(attempt(JSON.stringify(valid))).toBeNull();
  const random = seeded(SEED);
  for (let round = 0; round < ROUNDS / 2; round++) {
    expect(attempt(spoiled(valid, random)) ?? "script.yaml").toContain("script.yaml");
  }
});
