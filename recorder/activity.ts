/** Keeps the flag that lets git's hook scripts leave in the shell. */
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { messageOf } from "../adapters/failure.ts";
import { hasOpenWork } from "../adapters/store/commits.ts";
import { readSpool } from "../adapters/store/spool.ts";
import { StoreUnavailable } from "../adapters/store/store.ts";
import { visitedFiles } from "../adapters/store/visitors.ts";
import type { Recorder } from "./recorder.ts";

/** Sets the flag by whether a commit could have anything to link. Call it holding the write lock. */
export function updateActivity({ store, paths }: Recorder): void {
  const isSet = existsSync(paths.active);
  const isAwaited = () => readSpool(paths).length > 0 || visitedFiles(paths).length > 0;
  if (hasOpenWork(store)) {
    if (!isSet) setFlag(paths.active);
  } else if (isSet && !isAwaited()) {
    rmSync(paths.active, { force: true });
    // Those who spool or visit hold no lock, and may have set the flag just before it was removed.
    if (isAwaited()) setFlag(paths.active);
  }
}

function setFlag(file: string): void {
  try {
    writeFileSync(file, "");
  } catch (error) {
    // As a fault of the store, it has the hook spooled and not dropped.
    throw new StoreUnavailable(messageOf(error));
  }
}
