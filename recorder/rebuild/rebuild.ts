/** Makes a store anew from the checkpoints and the agents' logs. */
import { mkdirSync } from "node:fs";
import { hasArchive } from "../../adapters/checkpoints/archive.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { conditionOf, removeDatabase, replaceStore } from "../../adapters/store/damage.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { wipeDeletedRows } from "../../adapters/store/pruning.ts";
import { createStore } from "../../adapters/store/store.ts";
import { lockUpkeep } from "../../adapters/store/upkeep-lock.ts";
import { Recorder } from "../recorder.ts";
import { restoreUnknown } from "./restore.ts";

export type StoreOutcome =
  | { state: "sound" | "newer" }
  /** `kept` is where the damaged file now is, and `problems` is what could not be read. */
  | { state: "rebuilt"; kept: string | null; problems: string[] };

/** Creates the store where there never was one, and rebuilds one that is damaged or was deleted. */
export async function ensureStore(repository: Repository): Promise<StoreOutcome> {
  const paths = storePaths(repository.commonDir);
  if (!hasArchive(paths)) createStore(paths);
  let state = conditionOf(paths);
  if (state !== "damaged") return { state };
  mkdirSync(paths.folder, { recursive: true, mode: 0o700 });
  using _lock = lockUpkeep(paths);
  // Another process may have rebuilt it while this one waited.
  state = conditionOf(paths);
  if (state !== "damaged") return { state };

  // It is made aside and appears whole, so hooks spool meanwhile and a rebuild that is killed can be run again.
  const draft = { ...paths, database: `${paths.database}.rebuilt` };
  removeDatabase(draft.database);
  createStore(draft);
  const recorder = new Recorder(repository, 0, draft);
  const problems = await restoreUnknown(recorder, "all");
  wipeDeletedRows(recorder.store);
  recorder.store.close(0);
  return { state: "rebuilt", kept: replaceStore(paths, draft.database), problems };
}
