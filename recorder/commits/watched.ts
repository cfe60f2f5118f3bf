/** Looks whether shell commands moved a HEAD. Most move none, and their hooks load nothing more. */
import type { Fact } from "../../adapters/agents/facts.ts";
import { movedHeads } from "../../adapters/git/head-watch.ts";
import { endWatch, watchedShells } from "../../adapters/store/shells.ts";
import type { Recorder } from "../recorder.ts";

/** A command that was interrupted or left running is over only with its turn. */
export const ENDS_COMMANDS: Fact["kind"][] = ["tool_end", "stop", "end", "prompt"];

/**
 * Links the commits that these families' finished commands made without git's hooks. It comes before settling, which
 * forgets those commands. `evenRunning` is for a report, which may run in the very command that committed.
 */
export async function linkWatchedCommits(
  recorder: Recorder,
  roots: Iterable<number>,
  { evenRunning = false } = {},
): Promise<void> {
  const { store, repository } = recorder;
  // Linking one command's commits forgets the others that have ended, so all are listed first.
  const families = Array.from(new Set(roots), (root) => ({ root, commands: watchedShells(store, root) }));
  for (const { root, commands } of families) {
    for (const { run, watch } of commands) {
      if (run.ended === null && !run.background && !evenRunning) continue;
      const later = commands.filter((other) => other.run.turn > run.turn);
      for (const { worktree, mark } of movedHeads(repository, watch)) {
        await (await import("./unheard.ts")).linkUnheardCommits(recorder, { worktree, mark, root, run, watch, later });
      }
      if (run.ended === null) continue;
      store.transaction(() => endWatch(store, run));
      if (watch.pushesUnheard) (await import("../sharing/start-sync.ts")).startSync(repository);
    }
  }
}
