/** Brings the store up to date with everything that happened without a hook. Every command and commit does this first. */
import { rmSync } from "node:fs";
import { liveness } from "../adapters/processes.ts";
import { findCheckpoint } from "../adapters/store/checkpoints.ts";
import { familyOf, type Session, sessionByRef, updateSession, watchedRoots } from "../adapters/store/sessions.ts";
import { deleteBaselines, unexaminedShells } from "../adapters/store/shells.ts";
import { readText } from "../adapters/text-file.ts";
import { IN_TURN } from "../machines/session/events.ts";
import { updateActivity } from "./activity.ts";
import { linkWatchedCommits } from "./commits/watched.ts";
import { review } from "./lifecycle.ts";
import type { Recorder } from "./recorder.ts";
import { settle } from "./settle.ts";
import { drainSpool } from "./spooled.ts";
import { readWholeFamily } from "./family-transcripts.ts";

/** How long an ended session's transcripts are still read while its process lives, for lines that are flushed late. */
const LATE_FLUSH_MS = 10 * 60_000;

/** Applies spooled hooks, reads every open session's transcripts, and ends the sessions whose process is gone. */
export async function catchUp(recorder: Recorder): Promise<void> {
  await restoreLostTransactions(recorder);
  await drainSpool(recorder);
  await catchUpRoots(recorder, watchedRoots(recorder.store));
}

/** SQLite drops a damaged log without a word. What checkpoints took in that time must not be claimed again. */
async function restoreLostTransactions(recorder: Recorder): Promise<void> {
  const { store, paths } = recorder;
  const last = readText(paths.lastWritten);
  if (!last || findCheckpoint(store, last)) return;
  await (await import("./rebuild/restore.ts")).restoreUnknown(recorder, "linked");
  rmSync(paths.lastWritten, { force: true });
  recorder.fault("store", "it had lost its latest changes, which were restored from checkpoints and transcripts");
}

/** Ends the sessions whose process is gone, and reads no others. */
export async function sweepDead(recorder: Recorder): Promise<void> {
  await catchUpRoots(
    recorder,
    watchedRoots(recorder.store).filter((root) => liveness(root.process) === "gone" || isQuiet(recorder, root)),
  );
}

/** Catches up with these families, watched or not. */
export async function catchUpRoots(recorder: Recorder, roots: Session[]): Promise<void> {
  await readRoots(recorder, roots);
  await linkWatchedCommits(recorder, { roots: recorder.unsettled });
  settle(recorder);
  if (roots.length === 0) return;
  recorder.store.transaction(() => {
    for (const root of stillRoots(recorder, roots)) if (isFinished(recorder, root)) unwatch(recorder, root);
    updateActivity(recorder);
  });
}

/** Reads and reviews these families. They are left to be settled, which would miss the files of a commit that exists. */
export async function readRoots(recorder: Recorder, roots: Session[]): Promise<void> {
  if (roots.length === 0) return;
  await recorder.load(roots.map(({ agent }) => agent));
  recorder.store.transaction(() => {
    for (const root of stillRoots(recorder, roots)) readWholeFamily(recorder, root);
    for (const { ref } of stillRoots(recorder, roots)) {
      review(recorder, ref);
      recorder.unsettled.add(ref);
    }
  });
}

function stillRoots({ store }: Recorder, roots: Session[]): Session[] {
  return roots.flatMap(({ ref }) => sessionByRef(store, ref) ?? []).filter(({ parent }) => parent === null);
}

function isQuiet({ now }: Recorder, { state, lastAt }: Session): boolean {
  return state === "ended" && now - lastAt > LATE_FLUSH_MS;
}

function isFinished(recorder: Recorder, root: Session): boolean {
  if (root.state !== "ended" || !isQuiet(recorder, root) && liveness(root.process) !== "gone") return false;
  return !familyOf(recorder.store, root.ref).some(({ state }) => IN_TURN.includes(state)) &&
    !unexaminedShells(recorder.store).some((run) => run.root === root.ref);
}

function unwatch({ store }: Recorder, root: Session): void {
  updateSession(store, root, { watched: 0 });
  deleteBaselines(store, root.ref);
}
