/** Records what edit tools did to files. */
import { join, resolve } from "node:path";
import type { Edit, FactOf, Tool } from "../adapters/agents/facts.ts";
import { locateFile } from "../adapters/git/repository.ts";
import {
  type FilePlace,
  insertChange,
  noteTouched,
  packPrint,
  pendingChanges,
  unpackPrint,
  updateChange,
} from "../adapters/store/changes.ts";
import { mark, markValue, takeMark } from "../adapters/store/marks.ts";
import type { Session } from "../adapters/store/sessions.ts";
import { rootTurnAt } from "../adapters/store/turns.ts";
import { printFile, statOf } from "../adapters/worktree-file.ts";
import { type Change, changeThatWrote, extend } from "../machines/change.ts";
import type { Print } from "../machines/print.ts";
import type { Sighting } from "./delivery.ts";
import type { Recorder } from "./recorder.ts";

/** Transcripts give times in whole seconds, and some give the time at which the tool started. */
const TRANSCRIPT_SLACK_MS = 5000;

/** Remembers the files as they are before the tool runs, so that the person's own changes in them are not claimed. */
export function startEdits({ store }: Recorder, { ref }: Session, { key }: Tool, { files }: Sighting): void {
  for (const file of files) {
    const id = editId(key, file);
    if (markValue(store, ref, "edit", id) !== undefined) continue;
    // Without a key, an earlier print is that of another call, which was refused.
    if (key === null) takeMark(store, ref, "before", id);
    mark(store, ref, "before", id, packPrint(file.print));
  }
}

/** Records a finished tool's edits: as its hook saw them, or else as far as the transcript and the files agree. */
export function finishEdits(
  recorder: Recorder,
  session: Session,
  fact: FactOf<"tool_end">,
  sighting: Sighting | null,
): void {
  const { store } = recorder;
  for (const edit of fact.tool.edits ?? []) {
    const seen = sighting?.files.find(({ given }) => given === edit.path);
    const place = sighting ? seen : placeOf(recorder, session, edit);
    if (!place) continue;
    const id = editId(fact.tool.key, place);
    if (markValue(store, session.ref, "edit", id) !== undefined) continue;

    const packed = markValue<Uint8Array>(store, session.ref, "before", id);
    const before = packed ? unpackPrint(packed) : null;
    const change = fact.failed
      ? null
      : seen
      ? { before, after: seen.print }
      : provenChange(recorder, place, edit, before, fact.at);
    if (change || fact.failed) takeMark(store, session.ref, "before", id);
    if (fact.failed) continue;
    if (!change) {
      noteTouched(store, session.ref, place);
      continue;
    }
    if (fact.tool.key !== null) mark(store, session.ref, "edit", id);
    const turn = rootTurnAt(store, session.root, seen && recorder.now);
    recordChange(recorder, session.ref, turn, place, change);
  }
}

/** Adds to the session's pending change of a file. */
export function recordChange(
  { store }: Recorder,
  session: number,
  turn: number,
  place: FilePlace,
  change: Change,
): void {
  const { worktree, path } = place;
  const earlier = pendingChanges(store, worktree, path).find((pending) => pending.session === session);
  if (earlier) updateChange(store, { ...earlier, ...extend(earlier, change), turn, at: Date.now() });
  else insertChange(store, { session, worktree, path, turn, at: Date.now(), ...change });
}

function editId(key: string | null, { worktree, path }: FilePlace): string {
  return `${key ?? ""}:${worktree}:${path}`;
}

function placeOf({ repository }: Recorder, { cwd }: Session, { path }: Edit): FilePlace | undefined {
  const found = locateFile(resolve(cwd ?? repository.root, path));
  return found?.repository.commonDir === repository.commonDir
    ? { worktree: found.repository.worktree, path: found.path }
    : undefined;
}

/** A transcript is read late, when somebody else may have changed the file again. */
function provenChange(recorder: Recorder, place: FilePlace, edit: Edit, before: Print | null, at = 0): Change | null {
  const file = join(recorder.worktree(place.worktree)!.root, place.path);
  const stat = statOf(file);
  const after = printFile(file, stat);
  const untouchedSince = !!stat && stat.mtimeMs <= at + TRANSCRIPT_SLACK_MS;
  if (before && untouchedSince) return { before, after };
  return changeThatWrote(edit.wrote ?? [], after) ?? (untouchedSince && !edit.wrote?.length ? { before, after } : null);
}
