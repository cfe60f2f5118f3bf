import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Failure } from "../failure.ts";
import { findRepository, realPath } from "../git/repository.ts";
import type { Identity } from "./cast.ts";
import { StandIns } from "./stand-ins.ts";

const TIME_LIMIT_SECONDS = 60;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** How a process ended. `status` is its exit code, or what stopped it. */
export interface Finished {
  status: number | string;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  /** The first repository by default. */
  cwd?: string;
  stdin?: string;
  /** The agent to run as. Without one the process is a person's. */
  identity?: Identity | null;
  env?: Record<string, string>;
}

/** A throw-away folder with its own HOME and clock, and the only environment that a script's processes see. */
export class Scratch {
  readonly root: string;
  readonly repo: string;
  readonly home: string;
  readonly standIns = new StandIns();
  clockOffset = 0;

  /** With `keep`, the folder stays after {@link close}. `command` starts Turnbook. */
  constructor(readonly keep: boolean, readonly command: string[]) {
    const outer = findRepository(tmpdir());
    if (outer) {
      throw new Failure(`${tmpdir()} is inside the repository ${outer.root}; set TMPDIR to a folder outside it`);
    }
    this.root = realPath(mkdtempSync(join(tmpdir(), "turnbook-replay-")));
    this.repo = join(this.root, "repo");
    this.home = join(this.root, "home");
    for (const name of ["home", "tmp"]) mkdirSync(join(this.root, name));
    for (const signal of SIGNALS) process.on(signal, this.#interrupt);
  }

  /** The time on the script's clock. */
  now(): number {
    return Date.now() + this.clockOffset;
  }

  /** A person's whole environment. Of the caller's, only PATH comes along. */
  get env(): Record<string, string> {
    const date = `${Math.floor(this.now() / 1000)} +0000`;
    return {
      PATH: process.env.PATH ?? "/usr/bin:/bin",
      HOME: this.home,
      TMPDIR: join(this.root, "tmp"),
      TZ: "UTC",
      TURNBOOK_CLOCK_OFFSET_MS: String(this.clockOffset),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CEILING_DIRECTORIES: dirname(this.root),
      GIT_ALLOW_PROTOCOL: "file",
      GIT_EDITOR: "true",
      GIT_SEQUENCE_EDITOR: "true",
      GIT_AUTHOR_NAME: "Replay",
      GIT_AUTHOR_EMAIL: "replay@example.com",
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_NAME: "Replay",
      GIT_COMMITTER_EMAIL: "replay@example.com",
      GIT_COMMITTER_DATE: date,
    };
  }

  turnbook(args: string[], options: RunOptions = {}): Promise<Finished> {
    return this.#run([...this.command, ...args], options);
  }

  git(args: string[], options: RunOptions = {}): Promise<Finished> {
    return this.#run(["git", ...args], options);
  }

  /** Ends the stand-ins and removes the folder. */
  async close(): Promise<void> {
    await this.standIns.killAll();
    this.#release();
  }

  #release(): void {
    for (const signal of SIGNALS) process.off(signal, this.#interrupt);
    if (!this.keep) rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  readonly #interrupt = (signal: (typeof SIGNALS)[number]): void => {
    this.#release();
    process.exit(128 + constants.signals[signal]);
  };

  #run([program, ...args]: string[], { cwd = this.repo, stdin, identity, env }: RunOptions): Promise<Finished> {
    const agent = identity && { ...identity.env, TURNBOOK_AGENT_PID: String(this.standIns.pid(identity.process)) };
    return new Promise((resolve, reject) => {
      const child = spawn(program!, args, { cwd, env: { ...agent, ...this.env, ...env } });
      const output = { stdout: "", stderr: "" };
      const timer = setTimeout(() => {
        child.kill("SIGKILL");
        resolve({ status: `no end after ${TIME_LIMIT_SECONDS} s`, ...output });
      }, TIME_LIMIT_SECONDS * 1000);
      child.stdout.setEncoding("utf8").on("data", (text: string) => output.stdout += text);
      child.stderr.setEncoding("utf8").on("data", (text: string) => output.stderr += text);
      // A hook may rightly leave before it has read all of its input.
      child.stdin.on("error", () => {}).end(stdin);
      child.on("error", (error) => {
        clearTimeout(timer);
        reject(new Failure(`cannot run ${program} in ${cwd}: ${error.message}`));
      });
      child.on("close", (code, signal) => {
        clearTimeout(timer);
        resolve({ status: code ?? String(signal), ...output });
      });
    });
  }
}
