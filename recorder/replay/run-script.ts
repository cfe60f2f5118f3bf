import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../adapters/failure.ts";
import { ownCommand } from "../../adapters/install/executable.ts";
import { agentsOf } from "../../adapters/replay/cast.ts";
import { writable } from "../../adapters/replay/confinement.ts";
import { plan } from "../../adapters/replay/plan.ts";
import type { ScriptResult } from "../../adapters/replay/result.ts";
import { Scratch } from "../../adapters/replay/scratch.ts";
import { loadScript, type Script } from "../../adapters/replay/script.ts";
import { BadScript, blaming } from "../../adapters/replay/yaml-source.ts";
import { Performer, requireOutcome, StepFailure } from "./performer.ts";

export interface ReplayOptions {
  /** Leave the scratch folder in place. */
  keep?: boolean;
  /** The Turnbook executable to test; the running program by default. */
  executable?: string;
}

/**
 * Runs a script, then gives `use` its result and the scratch folder as the script left it: `repo`, `home`, `env` and
 * live agent processes. Returns what `use` returns. A failed or invalid script is a result, not an exception.
 */
export async function runScript<T>(
  file: string,
  { keep = false, executable }: ReplayOptions,
  use: (scratch: Scratch, result: ScriptResult) => T | Promise<T>,
): Promise<T> {
  const scratch = new Scratch(keep, executable ? [executable] : ownCommand());
  try {
    return await use(scratch, await resultOf(file, scratch));
  } finally {
    await scratch.close();
  }
}

async function resultOf(file: string, scratch: Scratch): Promise<ScriptResult> {
  const started = performance.now();
  let about: string | null = null;
  let steps = 0;
  const result = (status: ScriptResult["status"], failure: ScriptResult["failure"]): ScriptResult => {
    const duration_ms = Math.round(performance.now() - started);
    return { script: file, about, status, steps, duration_ms, failure, scratch: scratch.keep ? scratch.root : null };
  };
  try {
    const script = loadScript(file);
    about = script.about;
    const planned = () => plan(script, scratch.root, () => scratch.now());
    // A dry run, so that a fault in the last step is reported before the first one runs.
    for (const _step of planned());
    const performer = new Performer(scratch);
    for (const name of script.repositories) await createRepository(join(scratch.root, name), script, performer);
    for (const step of planned()) {
      await performer.perform(step);
      steps++;
    }
    return result("passed", null);
  } catch (error) {
    if (error instanceof BadScript) {
      return result("invalid", { file: error.place.file, line: error.place.line, message: error.reason });
    }
    if (!(error instanceof StepFailure)) throw error;
    const [first, ...inner] = error.trail;
    const message = [error.message, ...inner.map(({ file, line }) => `in ${file}:${line}`)].join("\n");
    return result("failed", { file: first!.file, line: first!.line, message });
  }
}

/** A repository with one commit of the script's files, and Turnbook enabled for the script's agents. */
async function createRepository(cwd: string, script: Script, performer: Performer): Promise<void> {
  const { scratch } = performer;
  const git = async (...args: string[]) =>
    requireOutcome(`git ${args[0]}`, await scratch.git(args, { cwd }), { exit: 0 });
  mkdirSync(cwd);
  await git("init", "--quiet", "--initial-branch=main");
  for (const [name, { content, place }] of script.files) {
    const path = blaming(place, () => writable(scratch.root, cwd, name));
    await performer.perform({ kind: "write", path, content, trail: [place] });
  }
  const agents = agentsOf(script).flatMap((agent) => ["--agent", agent]);
  if (agents.length) {
    const enabled = await scratch.turnbook(["enable", ...agents], { cwd });
    const { place } = [...script.actors.values()].at(-1)!;
    if (enabled.status === 2) throw new BadScript(place, enabled.stderr.trim());
    try {
      requireOutcome("turnbook enable", enabled, { exit: 0 });
    } catch (error) {
      throw new StepFailure([place], messageOf(error));
    }
  }
  // After `enable`, so that the agents' settings files are not left lying around as changes.
  await git("add", "--all");
  await git("commit", "--quiet", "--allow-empty", "--message=Start");
}
