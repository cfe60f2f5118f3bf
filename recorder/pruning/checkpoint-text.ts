/** Drops checkpoints' text, down to the bytes. */
import { purgeArchive } from "../../adapters/checkpoints/archive.ts";
import { Failure } from "../../adapters/failure.ts";
import { markValue, takeMark } from "../../adapters/store/marks.ts";
import { deleteTextOf, markPruned, requestPurge, wipeDeletedRows } from "../../adapters/store/pruning.ts";
import type { Store } from "../../adapters/store/store.ts";
import { writeStaleCheckpoints } from "../checkpoints/write.ts";
import type { Recorder } from "../recorder.ts";

/** Drops the checkpoint's text for good, whatever it gains later. Hold the write lock, and purge afterwards. */
export function dropText(store: Store, id: string, where: "here" | "everywhere"): void {
  markPruned(store, id, where);
  deleteTextOf(store, id);
  requestPurge(store);
}

/** Wipes what was pruned from the archive's objects and the store's files. Hold the upkeep lock. */
export async function purgeIfRequested(recorder: Recorder): Promise<void> {
  const { store, paths } = recorder;
  if (markValue(store, 0, "purge", "") === undefined) return;
  await writeStaleCheckpoints(recorder);
  // The write lock keeps out commits, whose new objects no ref holds yet.
  store.transaction(() => purgeArchive(paths));
  if (!wipeDeletedRows(store)) {
    throw new Failure("the store is in use, so pruned text may remain in its files; run the command again");
  }
  takeMark(store, 0, "purge", "");
}
