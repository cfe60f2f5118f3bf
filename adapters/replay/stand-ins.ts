import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { Failure } from "../failure.ts";

/** Real processes that play the agents' own, so that the recorder's liveness checks have something to look at. */
export class StandIns {
  readonly #running = new Map<string, ChildProcess>();

  /** The pid of the process with that name. It starts on first use, and again after it was killed. */
  pid(name: string): number {
    // `cat` ends when its input closes, so none outlives this process, however it dies.
    const child = this.#running.get(name) ??
      spawn("cat", { stdio: ["pipe", "ignore", "ignore"] }).on("error", () => {});
    if (child.pid === undefined) throw new Failure("cannot start `cat`, which stands in for the agent's process");
    this.#running.set(name, child);
    return child.pid;
  }

  /** Kills that process and waits until it is gone. False when it was not running. */
  async kill(name: string): Promise<boolean> {
    const child = this.#running.get(name);
    this.#running.delete(name);
    if (!child?.kill("SIGKILL")) return false;
    await once(child, "exit");
    return true;
  }

  async killAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((name) => this.kill(name)));
  }
}
