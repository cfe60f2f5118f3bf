/** Links a session to a commit that exists, on the user's word. */
import type { Commit } from "../../adapters/git/commits.ts";
import { commitDiff } from "../../adapters/git/diff.ts";
import { currentBranch } from "../../adapters/git/repository.ts";
import { allPendingChanges, insertChange, touchedFiles } from "../../adapters/store/changes.ts";
import { addPart, partsOf } from "../../adapters/store/checkpoints.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import { nextId } from "../../adapters/store/next-id.ts";
import { updateActivity } from "../activity.ts";
import { catchUpRoots } from "../catch-up.ts";
import { writeStaleCheckpoints } from "../checkpoints/write.ts";
import type { Recorder } from "../recorder.ts";
import { claimForCommit } from "./claim.ts";
import { committedVersions, heldChanges } from "./held.ts";
import { linksOf } from "./links.ts";
import { planOf } from "./plan.ts";

/** Gives the commit a checkpoint with the root's unclaimed calls and its changes there, unless it has one of the root. */
export async function attach(
  recorder: Recorder,
  root: Session,
  commit: Commit,
): Promise<{ checkpoint: string; isNew: boolean }> {
  const { store, repository } = recorder;
  await catchUpRoots(recorder, [root]);
  const diff = commitDiff(repository, commit.oid);
  const held = heldChanges(repository, diff, allPendingChanges(store).filter((change) => change.root === root.ref));
  // A change that was committed unseen may no longer be pending. Then the file is all that is known of it.
  const touched = Array.from(touchedFiles(store, root.ref)).flatMap(([session, paths]) =>
    committedVersions(
      repository,
      diff.filter(({ path }) => paths.includes(path) && !held.some((it) => it.path === path)),
    )
      .map((version) => ({ ...version, session }))
  );

  const result = store.transaction(() => {
    const linked = linksOf(store, commit).find((id) => partsOf(store, id).some(({ session }) => session === root.ref));
    if (linked) return { checkpoint: linked, isNew: false };
    const checkpoint = nextId(store);
    claimForCommit(recorder, planOf(checkpoint, [root.ref], held), commit.oid, currentBranch(repository));
    for (const change of touched) {
      const turn = root.context.turnCount;
      insertChange(store, { ...change, worktree: repository.worktree, turn, at: Date.now() }, checkpoint);
      addPart(store, checkpoint, change.session);
    }
    updateActivity(recorder);
    return { checkpoint, isNew: true };
  });
  await writeStaleCheckpoints(recorder);
  return result;
}
