/** Looks whether shell commands moved a HEAD. Most move none, and their hooks load nothing more. */
import type { Fact } from "../../adapters/agents/facts.ts";
import { movedHeads, movesSince } from "../../adapters/git/head-watch.ts";
import { isNewWork } from "../../adapters/git/operation.ts";
import { findCommit } from "../../adapters/store/commits.ts";
import { watchedRoots } from "../../adapters/store/sessions.ts";
import { endWatch, watchedShells } from "../../adapters/store/shells.ts";
import type { Recorder } from "../recorder.ts";

/** A command that was interrupted or left running is over only with its turn. */
export const ENDS_COMMANDS: Fact["kind"][] = ["tool_end", "stop", "end", "prompt"];

interface Reach {
  /** For a report, which may run in the very command that committed. */
  evenRunning?: boolean;
  /** A spooled commit. It ran git's hooks, and those after it are linked in their own place in the spool. */
  before?: string;
}

/**
 * Links the commits that these families' finished commands made without git's hooks. It comes before settling, which
 * forgets those commands.
 */
export async function linkWatchedCommits(
  recorder: Recorder,
  roots: Iterable<number>,
  { evenRunning, before }: Reach = {},
): Promise<void> {
  const { store, repository } = recorder;
  // Linking one command's commits forgets the others that have ended, so all are listed first.
  const families = Array.from(new Set(roots), (root) => ({ root, commands: watchedShells(store, root) }));
  for (const { root, commands } of families) {
    for (const { run, watch } of commands) {
      if (run.ended === null && !run.background && !evenRunning) continue;
      const later = commands.filter((other) => other.run.turn > run.turn);
      for (const { worktree, mark } of movedHeads(repository, watch)) {
        const { linkUnheardCommits } = await import("./unheard.ts");
        await linkUnheardCommits(recorder, { worktree, mark, root, run, watch, later, before });
      }
      if (run.ended === null) continue;
      store.transaction(() => endWatch(store, run));
      if (watch.pushesUnheard) (await import("../sharing/start-sync.ts")).startSync(repository);
    }
  }
}

/** The names of the worktrees in which a command has made a commit that is not linked yet. */
export function worktreesWithUnheardCommits({ store, repository }: Recorder): string[] {
  return watchedRoots(store).flatMap(({ ref }) => watchedShells(store, ref)).flatMap(({ run, watch }) =>
    movedHeads(repository, watch).filter(({ worktree, mark }) =>
      movesSince(worktree, mark, run.started).some(({ action, to }) => isNewWork(action) && !findCommit(store, to))
    ).map(({ worktree }) => worktree.worktree)
  );
}
