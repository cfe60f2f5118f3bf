/** What `sync` and `prune` both need. */
import { Failure } from "../adapters/failure.ts";
import { chosenRemote } from "../adapters/sharing/choice.ts";
import type { Manner } from "../adapters/sharing/manner.ts";
import type { StorePaths } from "../adapters/store/paths.ts";
import { lockUpkeep } from "../adapters/store/upkeep-lock.ts";
import { warn } from "./output/terminal.ts";

/** The chosen remote. There is no default. */
export function requireRemote(paths: StorePaths): string {
  const remote = chosenRemote(paths);
  if (!remote) throw new Failure("no remote is chosen for checkpoints; choose one with `turnbook sync --remote NAME`");
  return remote;
}

/** Takes the upkeep lock, and says so if that means waiting. */
export function waitForOthers(paths: StorePaths): Disposable {
  return lockUpkeep(paths, () => process.stderr.isTTY && warn("waiting for another sync or prune to end"));
}

/** Git shows its progress only on a terminal. */
export function currentManner(): Manner {
  return process.stderr.isTTY ? "terminal" : "script";
}
