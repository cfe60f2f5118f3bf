/** Keeps the flag that lets git's hook scripts leave in the shell. */
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { hasOpenWork } from "../adapters/store/commits.ts";
import { readSpool } from "../adapters/store/spool.ts";
import { visitedFiles } from "../adapters/store/visitors.ts";
import type { Recorder } from "./recorder.ts";

/** Sets the flag by whether a commit could have anything to link. Call it holding the write lock. */
export function updateActivity({ store, paths }: Recorder): void {
  const isSet = existsSync(paths.active);
  if (hasOpenWork(store)) {
    if (!isSet) writeFileSync(paths.active, "");
  } else if (isSet && readSpool(paths).length === 0 && visitedFiles(paths).length === 0) {
    rmSync(paths.active, { force: true });
  }
}
