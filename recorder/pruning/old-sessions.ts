/** Removes sessions that are long over. */
import { lineKeysOf, saveBookmark } from "../../adapters/store/bookmarks.ts";
import { previousCheckpoint } from "../../adapters/store/checkpoints.ts";
import { forgetHome, homeOf } from "../../adapters/store/homes.ts";
import {
  endedBefore,
  hasPendingWork,
  requestPurge,
  retireSession,
  rootsSharingWith,
} from "../../adapters/store/pruning.ts";
import { familyOf, type Session } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import { transcriptsOf } from "../../adapters/store/transcripts.ts";
import { nextId } from "../../adapters/store/next-id.ts";
import type { Recorder } from "../recorder.ts";

/** The sessions that ended before that time: those that can go, and those that something still needs. */
export function oldSessions(store: Store, time: number): { removable: Session[]; needed: Session[] } {
  const old = endedBefore(store, time);
  const going = new Set(old.map(({ ref }) => ref).filter((ref) => !hasPendingWork(store, ref)));
  // A checkpoint is written from all of its sessions, so they go together or not at all.
  for (let size = Infinity; going.size < size;) {
    size = going.size;
    for (const ref of going) if (rootsSharingWith(store, ref).some((other) => !going.has(other))) going.delete(ref);
  }
  return { removable: old.filter(({ ref }) => going.has(ref)), needed: old.filter(({ ref }) => !going.has(ref)) };
}

/** Removes a session with its tasks, leaving bookmarks in case the agent ever goes on with it. Hold the write lock. */
export function removeSession({ store, paths }: Recorder, root: Session): void {
  const since = nextId(store);
  const checkpoint = previousCheckpoint(store, root.ref, since);
  for (const { ref, agent, id } of familyOf(store, root.ref)) {
    const lines = lineKeysOf(store, ref);
    for (const { path, cursor } of transcriptsOf(store, ref)) {
      saveBookmark(store, { agent, id, path, root: root.id, cursor, lines, checkpoint, since });
    }
    retireSession(store, ref);
    if (homeOf(agent, id) === paths.commonDir) forgetHome(agent, id);
  }
  requestPurge(store);
}
