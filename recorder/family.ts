/** Keeps each subagent under its parent. */
import type { Origin, Thread } from "../adapters/agents/facts.ts";
import type { AgentName } from "../adapters/agents/list.ts";
import { briefedTask, mergeIntoTask } from "../adapters/store/aliases.ts";
import { claimHome, forgetHome, homeOf } from "../adapters/store/homes.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";
import {
  deleteSession,
  findSession,
  insertSession,
  moveFamily,
  rootTurn,
  type Session,
  sessionByRef,
  updateSession,
} from "../adapters/store/sessions.ts";
import { addTranscript } from "../adapters/store/transcripts.ts";
import { IN_TURN } from "../machines/session/events.ts";
import { reviewParent, wakeAncestors } from "./lifecycle.ts";
import type { Recorder } from "./recorder.ts";

/** Deeper chains of parents are not followed. */
const MAX_DEPTH = 32;

/** Reads a session that is met only as somebody's parent, so that its turns exist before the child joins them. */
export type ReadParent = (parent: Session) => void;

/**
 * The session or task for a thread, added if it is new, and placed under its parent as soon as that is proved. `claimed`
 * is what a hook or a transcript said of its origin; the agent's own files, where they say more, are believed first.
 * Null for a task whose root is recorded in another repository.
 */
export function placeThread(
  recorder: Recorder,
  agentName: AgentName,
  thread: Thread,
  claimed: Partial<Origin> | undefined,
  readParent: ReadParent,
  depth = 0,
): Session | null {
  const { store } = recorder;
  const session = findSession(store, agentName, thread.id) ??
    insertSession(store, agentName, thread.id, recorder.now);
  const { transcript } = thread;
  // Under its alias a task keeps the transcript that proved the link.
  if (transcript && session.id === thread.id) addTranscript(store, session.ref, transcript);

  const mayAsk = !session.placed && transcript && depth < MAX_DEPTH;
  const proved = mayAsk ? recorder.agent(agentName).origin?.({ ...thread, transcript }) : undefined;
  const isFinal = proved !== undefined && !proved?.provisional;
  // A task keeps its parent when it goes on under another session's id, as after the conversation is cleared.
  const parentThread = session.parent === null
    ? (isFinal ? proved?.parent : null) ?? claimed?.parent ?? proved?.parent
    : null;
  const nested = isFinal && session.parent !== null ? proved?.parent : null;

  updateSession(store, session, {
    placed: session.placed || Number(isFinal),
    type: session.type ?? proved?.type ?? claimed?.type,
    description: recorder.keepsText ? session.description ?? proved?.description ?? claimed?.description : null,
    spawnKey: session.spawnKey ?? proved?.spawnKey ?? claimed?.spawnKey,
  });

  const wanted = parentThread ?? nested;
  if (!wanted) return session;
  const known = findSession(store, agentName, wanted.id);
  if (!known && livesElsewhere(recorder, session, wanted)) return null;
  const parent = placeThread(recorder, agentName, wanted, undefined, readParent, depth + 1);
  if (!parent) return null;
  if (!known) {
    updateSession(store, parent, { process: session.process, cwd: session.cwd });
    readParent(parent);
  }
  const { brief, spawnKey } = proved ?? claimed ?? {};
  if (spawnKey) updateSession(store, session, { brief: session.brief ?? brief });
  const task = brief !== undefined && !spawnKey && session.parent === null && briefedTask(store, parent.root, brief);
  if (task) {
    moveFamily(store, session.root, task.root, rootTurn(store, task));
    mergeIntoTask(store, session, transcript, task);
    recorder.unsettled.add(task.root);
    return sessionByRef(store, task.ref);
  }
  // A task that outlived a cleared conversation takes along what it starts under the new session's id.
  if (session.parent === null || parent.root === session.root || parent.parent !== null) {
    adopt(recorder, sessionByRef(store, parent.ref), session.ref);
  }
  return sessionByRef(store, session.ref);
}

/** Where the parent is another repository's, so is the child: it is forgotten here, and read from its start there. */
function livesElsewhere(recorder: Recorder, child: Session, parent: Thread): boolean {
  const { commonDir } = recorder.paths;
  const home = claimHome(child.agent, parent.id, commonDir);
  if (home === commonDir || !isEnabled(storePaths(home)) || child.parent !== null) return false;
  deleteSession(recorder.store, child.ref);
  if (homeOf(child.agent, child.id) !== home) forgetHome(child.agent, child.id);
  claimHome(child.agent, child.id, home);
  return true;
}

function adopt(recorder: Recorder, parent: Session, ref: number): void {
  const { store } = recorder;
  const child = sessionByRef(store, ref);
  if (child.parent === parent.ref || descendsFrom(recorder, parent, ref)) return;
  if (child.parent === null) moveFamily(store, child.root, parent.root, rootTurn(store, parent));
  updateSession(store, child, { parent: parent.ref, root: parent.root, process: child.process ?? parent.process });
  if (IN_TURN.includes(child.state)) wakeAncestors(recorder, child);
  else if (child.context.turn) reviewParent(recorder, child);
}

/** Whether the session is the one with this ref, or below it. */
export function descendsFrom({ store }: Recorder, session: Session, ancestor: number): boolean {
  for (let ref: number | null = session.ref; ref !== null; ref = sessionByRef(store, ref).parent) {
    if (ref === ancestor) return true;
  }
  return false;
}
