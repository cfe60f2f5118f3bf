/** A hook as plain data: what it said, and what the world looked like when it ran. It can be applied at any later time. */
import { statSync, utimesSync } from "node:fs";
import { resolve } from "node:path";
import type { Observation } from "../adapters/agents/facts.ts";
import type { AgentName } from "../adapters/agents/list.ts";
import { now } from "../adapters/clock.ts";
import { type HeadWatch, watchHeads } from "../adapters/git/head-watch.ts";
import { currentBranch, locateFile, type Repository } from "../adapters/git/repository.ts";
import { agentProcess } from "../adapters/processes.ts";
import type { FilePlace } from "../adapters/store/changes.ts";
import { isEnabled, type StorePaths, storePaths } from "../adapters/store/paths.ts";
import { noteVisit } from "../adapters/store/visitors.ts";
import { printFile } from "../adapters/worktree-file.ts";
import type { Print } from "../machines/print.ts";

/** What a hook saw of the session's home repository. */
export interface Sighting {
  /** Null while the agent works outside the repository. */
  worktree: string | null;
  /** The files that the hook's tool edits, by the path that the agent gave. */
  files: (FilePlace & { given: string; print: Print })[];
  /** When the hook's process started: nothing that a finished tool wrote is newer. */
  startedAt: number;
  /** The file system's own time, which lags the clock: nothing that a starting tool will write is older. */
  fileTime: number;
  /** Set when a shell command starts. */
  heads: HeadWatch | null;
}

export interface Delivery {
  kind: "hook";
  agent: AgentName;
  event: string;
  observation: Observation;
  at: number;
  process: string | null;
  branch: string | null;
  sighting: Sighting;
}

/** Takes in a hook for the repository at `paths`. `here` is the worktree, of any repository, that the agent is in. */
export function takeDelivery(
  { agent, event, observation }: Pick<Delivery, "agent" | "event" | "observation">,
  paths: StorePaths,
  here: Repository | null,
): Delivery {
  const home = here?.commonDir === paths.commonDir ? here : null;
  const tools = observation.facts.flatMap((fact) => "tool" in fact ? [fact] : []);
  const files = tools.flatMap(({ kind, tool }) =>
    (tool.edits ?? []).flatMap(({ path: given }) => {
      const file = resolve(observation.cwd, given);
      const found = locateFile(file);
      if (!found) return [];
      const { repository: { commonDir, worktree, root }, path } = found;
      if (commonDir === paths.commonDir) return [{ given, worktree, path, print: printFile(`${root}/${path}`) }];
      if (kind === "tool_end" && isEnabled(storePaths(commonDir))) noteVisit(storePaths(commonDir), path);
      return [];
    })
  );
  const starting = tools.find(({ kind, tool }) => kind === "tool_start" && tool.shell)?.tool.shell;
  const sighting = {
    worktree: home?.worktree ?? null,
    files,
    startedAt: performance.timeOrigin,
    fileTime: starting ? fileTime(paths) : Date.now(),
    heads: starting && home ? watchHeads(home, starting.command) : null,
  };
  return {
    kind: "hook",
    agent,
    event,
    observation,
    at: now(),
    process: agentProcess(),
    branch: home && currentBranch(home),
    sighting,
  };
}

function fileTime({ enabled }: StorePaths): number {
  try {
    utimesSync(enabled, 0, 0);
    return statSync(enabled).ctimeMs;
  } catch {
    // The store's folder is read-only, which the hook will report. A clock tick is at most this long.
    return Date.now() - 10;
  }
}
