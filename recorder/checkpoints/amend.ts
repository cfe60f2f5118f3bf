/** Writes sealed checkpoints again. The store lacks their work, so they are changed where they are, in the archive. */
import { writeTrees } from "../../adapters/checkpoints/archive.ts";
import { treeOf, withCommits, withoutText } from "../../adapters/checkpoints/contents.ts";
import { readCopies } from "../../adapters/checkpoints/copies.ts";
import { refOf } from "../../adapters/checkpoints/format.ts";
import { Failure } from "../../adapters/failure.ts";
import { markAmended, staleCheckpoints } from "../../adapters/store/checkpoints.ts";
import { commitsOf } from "../../adapters/store/commits.ts";
import type { Recorder } from "../recorder.ts";

/** Adds the commits that were linked to stale sealed checkpoints, and drops the text of those that were pruned. */
export function amendSealedCheckpoints(recorder: Recorder): void {
  const { store, paths } = recorder;
  store.transaction(() => {
    const rows = staleCheckpoints(store).filter(({ sealed }) => sealed);
    const copies = readCopies(paths, new Map(rows.map(({ id }) => [id, refOf(id)])));
    const trees = rows.flatMap(({ id, pruned }) => {
      markAmended(store, id);
      const copy = copies.get(id)!;
      if (copy instanceof Failure) {
        recorder.fault("checkpoint", copy.message);
        return [];
      }
      const amended = withCommits(pruned ? withoutText(copy, "pruned") : copy, commitsOf(store, id));
      return amended === copy ? [] : [[id, treeOf(amended)] as const];
    });
    if (trees.length > 0) writeTrees(paths, new Map(trees));
  });
}
