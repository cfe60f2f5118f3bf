/** A repository with Turnbook enabled, and its hooks run as agents run them. */
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentName } from "../adapters/agents/list.ts";
import { hookLine } from "../adapters/install/hook-line.ts";
import { BINARY, type Place, type Results, run, type Sample, SCRATCH } from "./measure.ts";

/** One hook of an agent's turn. `before` writes what the agent would have by then. */
export interface HookCall {
  event: string;
  payload: object;
  before?(): void;
  /** What to call it in the results, where the event alone does not say. */
  label?: string;
}

export class Project implements Place {
  readonly cwd: string;
  readonly home: string;
  readonly env: Record<string, string>;

  /** With no agents, Turnbook is not enabled. */
  constructor(agents: AgentName[]) {
    const base = mkdtempSync(join(SCRATCH, "project-"));
    this.cwd = join(base, "repo");
    this.home = join(base, "home");
    this.env = { PATH: process.env.PATH!, HOME: this.home, GIT_CONFIG_NOSYSTEM: "1" };
    this.write("../home/.gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n");
    this.write("README.md", "A project.\n");
    this.git("init", "-q", "-b", "main");
    if (agents.length > 0) this.turnbook("enable", ...agents.flatMap((agent) => ["--agent", agent]));
    this.commit();
  }

  /** What an agent's `turn` function takes. */
  session(id: string): { repo: string; home: string; id: string } {
    return { repo: this.cwd, home: this.home, id };
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.cwd, path)), { recursive: true });
    writeFileSync(join(this.cwd, path), content);
  }

  git(...args: string[]): Sample {
    return run(["git", ...args], this);
  }

  turnbook(...args: string[]): Sample {
    return run([BINARY, ...args], this);
  }

  /** Stages everything, and times the commit alone. */
  commit(...options: string[]): Sample {
    this.git("add", "-A");
    return this.git("commit", "-q", "--allow-empty", "-m", "Change something", ...options);
  }

  /** Fires hooks through the installed line and a shell, and adds their times to `results`. */
  fire(agent: AgentName, calls: HookCall[], results?: Results): void {
    for (const { event, payload, before, label } of calls) {
      before?.();
      const sample = run(["/bin/sh", "-c", hookLine([agent, event])], this, JSON.stringify(payload));
      if (sample.stdout) throw new Error(`${agent} ${event} printed ${sample.stdout}`);
      results?.add(`${agent} ${label ?? event}`, sample);
    }
  }

  /** A hook that fails is fast, so every benchmark ends by checking that none did. */
  requireNoFaults(): void {
    const { faults, problems } = JSON.parse(this.turnbook("status", "--json").stdout) as Record<string, unknown[]>;
    if (faults!.length + problems!.length > 0) throw new Error(`hooks failed: ${JSON.stringify([faults, problems])}`);
  }
}
