/** Looks, after a shell command, whether it moved a HEAD. Most move none, and their hooks load nothing more. */
import type { Fact } from "../../adapters/agents/facts.ts";
import { movedHeads } from "../../adapters/git/head-watch.ts";
import { type Session, watchedRoots } from "../../adapters/store/sessions.ts";
import { type CommitWatch, endWatch, type ShellRun, watchedShells } from "../../adapters/store/shells.ts";
import type { Recorder } from "../recorder.ts";

/** A command that was interrupted or left running is over only with its turn. */
const ENDS_COMMANDS: Fact["kind"][] = ["tool_end", "stop", "end", "prompt"];

/** Links the commits that the family's finished commands made without git's hooks. `facts` are the current hook's. */
export async function linkWatchedCommits(recorder: Recorder, { root }: Session, facts: Fact[]): Promise<void> {
  if (!facts.some(({ kind }) => ENDS_COMMANDS.includes(kind))) return;
  const { store, repository } = recorder;
  for (const watched of watchedShells(store, root)) {
    const { run, watch } = watched;
    if (run.ended === null && !run.background) continue;
    await linkCommitsOf(recorder, root, watched);
    if (run.ended === null) continue;
    store.transaction(() => endWatch(store, run));
    if (watch.pushesUnheard) (await import("../sharing/start-sync.ts")).startSync(repository);
  }
}

/** Links what commands have committed so far without git's hooks. A report may run in the very same command. */
export async function linkCommitsSoFar(recorder: Recorder): Promise<void> {
  const { store } = recorder;
  for (const { ref } of watchedRoots(store)) {
    for (const watched of watchedShells(store, ref)) await linkCommitsOf(recorder, ref, watched);
  }
}

async function linkCommitsOf(
  recorder: Recorder,
  root: number,
  { run, watch }: { run: ShellRun; watch: CommitWatch },
): Promise<void> {
  for (const { worktree, mark } of movedHeads(recorder.repository, watch)) {
    const { linkUnheardCommits } = await import("./unheard.ts");
    await linkUnheardCommits(recorder, { worktree, mark, since: run.started, root, watch });
  }
}
