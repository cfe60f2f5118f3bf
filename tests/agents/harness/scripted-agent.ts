import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { codeOf } from "../../../adapters/failure.ts";
import type { Cli } from "./cli.ts";
import { serveModelApi } from "./model-api.ts";
import type { Script } from "./script.ts";
import { ScriptedModel } from "./scripted-model.ts";

const TIME_LIMIT_MS = 100_000;

/** How one run differs from the usual. */
export interface RunOptions {
  /** The id of a session to go on with. */
  resume?: string;
  /** Further arguments for the CLI. */
  args?: string[];
  /** The folder to start in, if not the agent's own. */
  cwd?: string;
}

/**
 * An agent's real CLI, whose model follows `scripts`. `run` gives it one prompt, which names its script by `marker`,
 * and rejects unless it exits with 0. The ledger covers all runs. `home` must be a throw-away folder.
 */
export function scriptedAgent(cli: Cli, place: { cwd: string; home: string }, scripts: Record<string, Script>) {
  const model = new ScriptedModel(cli, scripts);

  async function run(prompt: string, { resume, args = [], cwd = place.cwd }: RunOptions = {}) {
    requireLoopbackOnly();
    const { home } = place;
    const TMPDIR = join(home, "tmp");
    mkdirSync(TMPDIR, { recursive: true });

    using api = await serveModelApi(cli.wire, (request) => model.answer(request, cwd));
    const { command, env } = cli.prepare({ cwd, home, apiUrl: api.url, prompt, resume });
    const basics = { PATH: process.env.PATH, SHELL: "/bin/bash", HOME: home, TMPDIR };
    const { ending, stdout, stderr } = await runToEnd([...command, ...args], cwd, { ...basics, ...env });

    if (api.faults.length > 0) throw api.faults[0];
    const sessionId = stdout.match(cli.sessionId)?.[1];
    if (ending !== 0 || !sessionId) {
      throw new Error(`${cli.name} ended with ${ending}, session ${sessionId}:\n${stderr}\n${stdout.slice(-3000)}`);
    }
    return { sessionId, stdout, stderr };
  }

  return { run, ledger: model.ledger };
}

/** These CLIs would otherwise be free to call their vendors. */
function requireLoopbackOnly(): void {
  const interfaces = readFileSync("/proc/self/net/dev", "utf8").match(/[^\s:]+(?=:)/g) ?? [];
  const others = interfaces.filter((name) => name !== "lo");
  if (others.length > 0) {
    throw new Error(`Will not start an agent while ${others.join(", ")} exists. Use \`npm run test:agents\`.`);
  }
}

async function runToEnd([program, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const child = spawn(program!, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
  });
  const output = Promise.all([text(child.stdout), text(child.stderr)]);
  const [code, signal] = await once(child, "exit");
  endGroup(child.pid!);
  const [stdout, stderr] = await output;
  return { ending: code ?? signal, stdout, stderr };
}

/** Ends whatever the CLI left running in the process group that it was given. */
function endGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch (error) {
    if (codeOf(error) !== "ESRCH") throw error;
  }
}
