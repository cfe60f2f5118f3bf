import type { Agent } from "../adapters/agents/agent.ts";
import { type AgentName, AGENTS } from "../adapters/agents/list.ts";
import { now } from "../adapters/clock.ts";
import { Failure } from "../adapters/failure.ts";
import { findWorktree, type Repository } from "../adapters/git/repository.ts";
import { asksForMetadataOnly, readSettings, type Settings } from "../adapters/settings.ts";
import { logFault } from "../adapters/store/faults.ts";
import { type StorePaths, storePaths } from "../adapters/store/paths.ts";
import { Store } from "../adapters/store/store.ts";

/** One process's access to one repository's records. */
export class Recorder {
  readonly paths: StorePaths;
  readonly store: Store;
  /** When the thing being recorded happened. */
  now: number = now();
  /** The roots whose shell changes or closed turns wait to be settled, outside the transaction. */
  readonly unsettled: Set<number> = new Set();
  readonly #agents = new Map<AgentName, Agent>();
  #settings: Settings | Failure | undefined;
  #keepsText: boolean | undefined;

  /** Throws where the store is missing or unusable. `patienceMs` is how long to wait for another process's write. */
  constructor(readonly repository: Repository, patienceMs: number, paths = storePaths(repository.commonDir)) {
    this.paths = paths;
    this.store = new Store(this.paths, patienceMs);
  }

  /** Loads agents' adapters, which a transaction cannot wait for. */
  async load(names: Iterable<AgentName>): Promise<void> {
    for (const name of names) if (!this.#agents.has(name)) this.#agents.set(name, (await AGENTS[name].agent()).agent);
  }

  /** An adapter that was loaded. */
  agent(name: AgentName): Agent {
    return this.#agents.get(name)!;
  }

  isLoaded(name: AgentName): boolean {
    return this.#agents.has(name);
  }

  /** The settings, or why they cannot be read. */
  get settings(): Settings | Failure {
    try {
      return this.#settings ??= readSettings(this.paths, this.repository.root);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return this.#settings = error;
    }
  }

  /** Whether prompts and transcripts go into the store, which is private. Checkpoints ask more strictly. */
  get keepsText(): boolean {
    return this.#keepsText ??=
      !(this.settings instanceof Failure
        ? asksForMetadataOnly(this.paths, this.repository.root)
        : this.settings.metadataOnly);
  }

  /** The worktree of that name, or null when it was removed. */
  worktree(name: string): Repository | null {
    const { repository } = this;
    return name === repository.worktree ? repository : findWorktree(repository.commonDir, name, repository.root);
  }

  fault(source: string, message: string): void {
    logFault(this.paths, source, message);
  }
}
