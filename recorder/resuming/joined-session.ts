/** Joins the pieces of a session's transcript, which its checkpoints hold one each. */
import type { KeptSession } from "../../adapters/agents/agent.ts";
import { safeId } from "../../adapters/agents/schemas.ts";
import { type Archive, checkpointRefs, readArchive } from "../../adapters/checkpoints/archive.ts";
import { type Copy, readCopies } from "../../adapters/checkpoints/copies.ts";
import { type Metadata, refOf, type SessionEntry, transcriptPath } from "../../adapters/checkpoints/format.ts";
import { Failure } from "../../adapters/failure.ts";
import { parseJson } from "../../adapters/json-text.ts";

/** A session's checkpoints are mostly close in time, so reading their neighbours too saves a run of git for each. */
const READ_AHEAD = 100;

/** A session's share of one checkpoint. */
export interface Piece {
  checkpoint: Metadata;
  entry: SessionEntry;
}

/** The session up to this piece, and the checkpoints on the way whose text this clone does not have. */
export function joinedSession(archive: Archive, last: Piece): { session: KeptSession; gaps: string[] } {
  const { pieces, missing } = piecesUpTo(archive, last);
  const parts = pieces.flatMap(({ checkpoint, entry }) =>
    [
      { id: entry.session_id, folder: entry.folder },
      ...entry.tasks.map(({ task_id, folder }) => ({ id: task_id, folder })),
    ]
      .map((part) => ({ id: part.id, name: `${refOf(checkpoint.checkpoint_id)}:${transcriptPath(part)}` }))
  );
  if (parts.some(({ id }) => !safeId.safeParse(id).success)) {
    throw new Failure(`checkpoint ${last.checkpoint.checkpoint_id} has a session or task id that is no file name`);
  }
  const texts = readArchive(archive, parts.map(({ name }) => name));
  const linesOf = (thread: string) =>
    parts.flatMap(({ id }, index) => id === thread && texts[index]?.toString().split("\n") || [])
      .map(parseJson).filter((line) => line !== undefined);

  const tasks = new Map(pieces.flatMap(({ entry }) => entry.tasks).map((task) => [task.task_id, task]));
  const session = {
    id: last.entry.session_id,
    lines: linesOf(last.entry.session_id),
    tasks: Array.from(tasks.values(), ({ task_id, parent_id, subagent_type, task_description }) => (
      { id: task_id, parentId: parent_id, type: subagent_type, description: task_description, lines: linesOf(task_id) }
    )).filter(({ lines }) => lines.length > 0),
  };
  const textless = pieces.map(({ checkpoint }) => checkpoint).filter(({ text }) => text !== "included");
  return { session, gaps: [...missing, ...textless.map(({ checkpoint_id }) => checkpoint_id)] };
}

/** Oldest first. The chain ends where a checkpoint is not in this clone, or where it would go round in a circle. */
function piecesUpTo(archive: Archive, last: Piece): { pieces: Piece[]; missing: string[] } {
  const pieces = new Map([[last.checkpoint.checkpoint_id, last]]);
  const refs = [...checkpointRefs(archive)].sort(([a], [b]) => a < b ? -1 : 1);
  const read = new Map<string, Copy | Failure>();
  const readUpTo = (newest: string) =>
    readCopies(archive, new Map(refs.filter(([id]) => id <= newest).slice(-READ_AHEAD)));
  let id = last.entry.previous_checkpoint;
  while (id && !pieces.has(id)) {
    if (!read.has(id)) readUpTo(id).forEach((copy, key) => read.set(key, copy));
    const copy = read.get(id);
    if (copy instanceof Failure) throw copy;
    const checkpoint = copy?.metadata;
    const entry = checkpoint?.sessions.find(({ session_id, agent }) =>
      session_id === last.entry.session_id && agent === last.entry.agent
    );
    if (!checkpoint || !entry) break;
    pieces.set(id, { checkpoint, entry });
    id = entry.previous_checkpoint;
  }
  return { pieces: [...pieces.values()].reverse(), missing: id && !pieces.has(id) ? [id] : [] };
}
