/** Looks whether shell commands moved a HEAD. Most move none, and their hooks load nothing more. */
import type { Fact } from "../../adapters/agents/facts.ts";
import { movedHeads, movesSince } from "../../adapters/git/head-watch.ts";
import { isNewWork } from "../../adapters/git/operation.ts";
import { findCommit } from "../../adapters/store/commits.ts";
import { watchedRoots } from "../../adapters/store/sessions.ts";
import { endWatch, type WatchedShell, watchedShells } from "../../adapters/store/shells.ts";
import type { Store } from "../../adapters/store/store.ts";
import type { Recorder } from "../recorder.ts";

/** A command that was interrupted or left running is over only with its turn. */
export const ENDS_COMMANDS: Fact["kind"][] = ["tool_end", "stop", "end", "prompt"];

interface Reach {
  /** The families whose commands are looked at, where that is not all. */
  roots?: Iterable<number>;
  /** For an agent's hook, which has time only for commands that are over. */
  skipsRunning?: boolean;
  /** A spooled commit. It ran git's hooks, and those after it are linked in their own place in the spool. */
  before?: string;
}

/**
 * Links the commits that commands made without git's hooks. It comes before anything looks for the commands' changes,
 * which forgets the commands.
 */
export async function linkWatchedCommits(
  recorder: Recorder,
  { roots, skipsRunning, before }: Reach,
): Promise<void> {
  const { store, repository } = recorder;
  // Linking one command's commits forgets the others that have ended, so they are listed first.
  let everyones: WatchedShell[] | undefined;
  for (const command of commandsOf(store, roots)) {
    const { run, watch } = command;
    if (skipsRunning && run.ended === null && !run.background) continue;
    for (const { worktree, mark } of movedHeads(repository, watch)) {
      const { linkUnheardCommits } = await import("./unheard.ts");
      const later = (everyones ??= commandsOf(store)).filter((other) => other.run.started > run.started);
      await linkUnheardCommits(recorder, { ...command, worktree, mark, later, before });
    }
    if (run.ended === null) continue;
    store.transaction(() => endWatch(store, run));
    if (watch.pushesUnheard) (await import("../sharing/start-sync.ts")).startSync(repository);
  }
}

/** The commits that were made during a command and are not linked yet, each with its worktree's name. */
export function unheardCommits({ store, repository }: Recorder): { worktree: string; commit: string }[] {
  return commandsOf(store).flatMap(({ run, watch }) =>
    movedHeads(repository, watch).flatMap(({ worktree, mark }) =>
      movesSince(worktree, mark, run.started).filter(({ action, to }) => isNewWork(action) && !findCommit(store, to))
        .map(({ to }) => ({ worktree: worktree.worktree, commit: to }))
    )
  );
}

/** The families' watched commands, in the order in which they started. */
function commandsOf(store: Store, roots: Iterable<number> = watchedRoots(store).map(({ ref }) => ref)): WatchedShell[] {
  return [...new Set(roots)].flatMap((root) => watchedShells(store, root)).sort((a, b) =>
    a.run.started - b.run.started
  );
}
