/** The sync that follows a `git push`. Nobody watches it, so whatever goes wrong is logged. */
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { liveness } from "../../adapters/processes.ts";
import { chosenRemote } from "../../adapters/sharing/choice.ts";
import { deliveredTips } from "../../adapters/sharing/pushed.ts";
import { logFault } from "../../adapters/store/faults.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { lockUpkeep } from "../../adapters/store/upkeep-lock.ts";
import { openRecords, requireRecorder } from "../records.ts";
import type { Push } from "./start-sync.ts";
import { markPushedCheckpoints } from "./published.ts";
import { sync } from "./sync.ts";

const POLL_MS = 100;

/** Waits for git to end, and syncs unless it had commits to push and delivered none. */
export async function syncAfterPush(repository: Repository, { process, url, announcement }: Push): Promise<void> {
  const paths = storePaths(repository.commonDir);
  try {
    while (liveness(process) === "alive") await sleep(POLL_MS);
    const tips = deliveredTips(repository, url, announcement);
    if (tips.length === 0 && announcement.trim() !== "") return;
    using _lock = lockUpkeep(paths);
    const remote = chosenRemote(paths);
    if (!remote) return;
    const recorder = requireRecorder(await openRecords(repository));
    markPushedCheckpoints(recorder, tips);
    const { skipped } = await sync(recorder, remote, "background");
    for (const problem of skipped.slice(0, 3)) logFault(paths, "sync", problem);
  } catch (error) {
    logFault(paths, "sync", `checkpoints wait for the next push or \`turnbook sync\`: ${messageOf(error)}`);
  }
}
