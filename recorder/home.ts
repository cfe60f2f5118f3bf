/** A session is recorded in one repository, the one where it was first seen, wherever it goes afterwards. */
import { existsSync } from "node:fs";
import type { Observation } from "../adapters/agents/facts.ts";
import { findWorktree, type Repository } from "../adapters/git/repository.ts";
import { claimHome, forgetHome, homeOf } from "../adapters/store/homes.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";

/** The repository that records this hook, or null where none does. `here` is the one that the agent is in. */
export function homeFor(agent: string, { thread, origin }: Observation, here: Repository | null): Repository | null {
  let home = homeOf(agent, thread.id);
  if (home !== null && !existsSync(home)) {
    // The repository was moved or deleted.
    forgetHome(agent, thread.id);
    home = null;
  }
  if (home === null) {
    const inherited = origin && homeOf(agent, origin.parent.id);
    const wanted = inherited && existsSync(inherited) ? inherited : here?.commonDir;
    if (!wanted || !isEnabled(storePaths(wanted))) return null;
    home = claimHome(agent, thread.id, wanted);
  }
  if (!isEnabled(storePaths(home))) return null;
  if (home === here?.commonDir) return here;
  // A submodule's git directory does not show where its files are, and recording needs only the former.
  return findWorktree(home, "", home) ?? { root: home, gitDir: home, commonDir: home, worktree: "\0" };
}
