/** Looks, after a shell command, whether it moved a HEAD. Most move none, and their hooks load nothing more. */
import type { Fact } from "../../adapters/agents/facts.ts";
import { movedHeads } from "../../adapters/git/head-watch.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import { endWatch, watchedShells } from "../../adapters/store/shells.ts";
import type { Recorder } from "../recorder.ts";

/** A command that was interrupted or left running is over only with its turn. */
const ENDS_COMMANDS: Fact["kind"][] = ["tool_end", "stop", "end", "prompt"];

/** Links the commits that the family's finished commands made without git's hooks. `facts` are the current hook's. */
export async function linkWatchedCommits(recorder: Recorder, { root }: Session, facts: Fact[]): Promise<void> {
  if (!facts.some(({ kind }) => ENDS_COMMANDS.includes(kind))) return;
  const { store, repository } = recorder;
  for (const { run, watch } of watchedShells(store, root)) {
    if (run.ended === null && !run.background) continue;
    for (const { worktree, mark } of movedHeads(repository, watch)) {
      const { linkUnheardCommits } = await import("./unheard.ts");
      await linkUnheardCommits(recorder, { worktree, mark, since: run.started, root, isRunner: watch.isRunner });
    }
    if (run.ended !== null) store.transaction(() => endWatch(store, run));
  }
}
