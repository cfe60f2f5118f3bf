/** Puts a recorded session back where its agent can go on with it. */
import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import type { Restoration } from "../../adapters/agents/agent.ts";
import { type AgentName, AGENTS, isAgentName } from "../../adapters/agents/list.ts";
import { readCheckpoints } from "../../adapters/checkpoints/archive.ts";
import { Failure } from "../../adapters/failure.ts";
import { applyBookmarks, saveBookmark } from "../../adapters/store/bookmarks.ts";
import { claimHome, forgetHome, homeOf } from "../../adapters/store/homes.ts";
import { isEnabled, storePaths } from "../../adapters/store/paths.ts";
import { noteForeignCheckpoints, noteMoved } from "../../adapters/store/rebuild-notes.ts";
import { findSession } from "../../adapters/store/sessions.ts";
import { nextId } from "../../adapters/store/next-id.ts";
import { importCheckpoints } from "../checkpoints/import.ts";
import { checkpointsOfTarget } from "../commits/target.ts";
import { lineKey } from "../kept-lines.ts";
import type { Recorder } from "../recorder.ts";
import { type Records, requireRecorder } from "../records.ts";
import { joinedSession, type Piece } from "./joined-session.ts";

export interface Resumed {
  session_id: string;
  agent: string;
  checkpoint_id: string;
  /** The session's transcript, and whether it was written now. One that was already there is left as it is. */
  transcript: string;
  restored: boolean;
  /** Checkpoints of the session whose text this clone lacks, so that the conversation has holes. */
  gaps: string[];
  /** What continues the session, and the folder to run it in. */
  command: string[];
  cwd: string;
}

/** Restores the session behind a commit or checkpoint. `wanted` is the start of its id, where there are several. */
export async function resume(records: Records, target: string, wanted = ""): Promise<Resumed> {
  const { paths, repository } = records;
  const piece = lastPiece(records, target, wanted);
  const { checkpoint: { checkpoint_id, text }, entry: { agent, session_id } } = piece;
  const restore = isAgentName(agent) && (await AGENTS[agent].history()).history.resume;
  if (!restore) {
    const title = isAgentName(agent) ? AGENTS[agent].title : agent;
    throw new Failure(`${title} sessions cannot be restored; \`turnbook explain --transcript\` shows this one`);
  }
  const { session, gaps } = joinedSession(paths, piece);
  if (session.lines.length === 0) {
    throw new Failure(
      `checkpoint ${checkpoint_id} has no transcript to restore (its text is ${text.replace("_", " ")})`,
    );
  }
  const restoration = restore(session, repository.root);
  const transcript = restoration.files[0]!.path;
  const restored = !exists(transcript);
  if (restored) {
    const recorder = requireRecorder(records);
    importCheckpoints(recorder);
    noteForeignCheckpoints(recorder.store, paths);
    await recorder.load([agent]);
    const written = writeNewFiles(restoration);
    recorder.store.transaction(() => written.forEach((file) => markAsRead(recorder, agent, piece, file)));
  }
  const { command } = restoration;
  return { session_id, agent, checkpoint_id, transcript, restored, gaps, command, cwd: repository.root };
}

function lastPiece(records: Records, target: string, wanted: string): Piece {
  const ids = checkpointsOfTarget(records, target);
  const found = [...readCheckpoints(records.paths, ids).values()];
  if (found.length === 0) {
    throw new Failure(`no checkpoint ${ids.join(", ")} in this clone; \`turnbook sync\` fetches shared ones`);
  }
  // Oldest first, so each session is left with its latest.
  const pieces = new Map(
    found.flatMap(({ metadata: checkpoint }) =>
      checkpoint.sessions.map((entry) => [entry.session_id, { checkpoint, entry }] as const)
    ),
  );
  const matches = pieces.has(wanted) ? [wanted] : [...pieces.keys()].filter((id) => id.startsWith(wanted));
  if (matches.length === 1) return pieces.get(matches[0]!)!;
  throw new Failure(`choose one of the sessions of ${target} with --session: ${[...pieces.keys()].join(", ")}`, 2);
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** The session's own transcript goes last, so that a restore which is cut short can be run again. */
function writeNewFiles({ folder, files }: Restoration): Restoration["files"] {
  const stray = files.find(({ path }) => !resolve(path).startsWith(resolve(folder) + sep));
  if (stray) throw new Failure(`the checkpoint names a file outside ${folder}, so nothing was restored`);
  return files.toReversed().filter(({ path, content }) => {
    if (exists(path)) return false;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, content, { flag: "wx", mode: 0o600 });
    return true;
  });
}

/** Has recording start where the restored transcript ends, and in this clone. */
function markAsRead(
  recorder: Recorder,
  agent: AgentName,
  { checkpoint: { checkpoint_id: checkpoint }, entry: { session_id: root } }: Piece,
  { path, thread: id }: Restoration["files"][number],
): void {
  if (id === undefined) return;
  const { store, paths } = recorder;
  const lines: string[] = [];
  const cursor = recorder.agent(agent).read({ id, transcript: path }, null, (fact) => {
    if (fact.kind === "line") lines.push(lineKey(fact.id));
  });
  saveBookmark(store, { agent, id, path, root, cursor, lines, checkpoint, since: nextId(store) });
  const known = findSession(store, agent, id);
  if (known) applyBookmarks(store, known.ref, path);
  const former = homeOf(agent, id);
  if (former !== null && former !== paths.commonDir) noteMoved(storePaths(former), { agent, id });
  forgetHome(agent, id);
  if (isEnabled(paths)) claimHome(agent, id, paths.commonDir);
}
