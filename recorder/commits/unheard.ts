/** Links commits that an agent's shell command made without git's hooks running. Some agents turn them off. */
import { isNewWork } from "../../adapters/git/operation.ts";
import { reflogSince } from "../../adapters/git/reflog.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { findCommit, reservations } from "../../adapters/store/commits.ts";
import { type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import { catchUpRoots } from "../catch-up.ts";
import type { Recorder } from "../recorder.ts";

/** Looks at the commits that were made since HEAD's reflog had this length, while the session ran `command`. */
export async function linkUnheardCommits(
  recorder: Recorder,
  worktree: Repository,
  session: Session,
  reflog: number,
  command: string,
): Promise<void> {
  const { store } = recorder;
  const unheard = () =>
    reflogSince(worktree, reflog).filter(({ to, action }) => isNewWork(action) && !findCommit(store, to));
  if (unheard().length === 0) return;

  const { linkWithoutTrailer, resolveReservations } = await import("./finished.ts");
  const { writeStaleCheckpoints } = await import("../checkpoints/write.ts");
  resolveReservations(recorder);
  // Somebody's commit is between its hooks right now, and those will link it.
  if (reservations(store).some((reservation) => reservation.worktree === worktree.worktree)) return;
  await catchUpRoots(recorder, [sessionByRef(store, session.root)]);
  // The person may commit in another terminal meanwhile. Then only the changes that the commit holds link it.
  const runners = /commit|\bgit\b/.test(command) ? [session.root] : [];
  for (const { from, to, action } of unheard()) {
    linkWithoutTrailer(recorder, worktree, to, runners, false, action.includes("amend") ? from : undefined);
  }
  await writeStaleCheckpoints(recorder);
}
