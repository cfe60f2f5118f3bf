/** Reads on in the transcripts of a session and all its subagents. */
import { hasGained } from "../adapters/agents/peek.ts";
import { messageOf } from "../adapters/failure.ts";
import { familyOf, type Session, sessionByRef } from "../adapters/store/sessions.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import { familyPaths, familyTranscripts } from "../adapters/store/transcripts.ts";
import type { Recorder } from "./recorder.ts";
import { readSession, sessionFor, suggestedSubagents } from "./transcripts.ts";

/**
 * Reads what is new in a session's family, and finds the subagents that fired no hook. A transcript that did not change
 * costs one `stat`, and subagents that were last heard from before `since` nothing. Gives the errors of the files that
 * cannot be read, since one of those must not hide what the others say. With `isJustRead`, the caller has just read
 * `member`, a root, and looked for its subagents.
 */
export function readFamily(recorder: Recorder, member: Session, { since = 0, isJustRead = false } = {}): unknown[] {
  const { store } = recorder;
  const agent = recorder.agent(member.agent);
  const errors: unknown[] = [];
  const due = new Set<number>(agent.readSamples ? [member.root] : []);
  const seen = new Set<string>();
  for (const { ref, placed, thread, cursor } of familyTranscripts(store, member.root, since)) {
    seen.add(thread.transcript);
    if (!placed && agent.origin) sessionFor(recorder, member.agent, thread);
    if (isJustRead && ref === member.ref) continue;
    try {
      if (hasGained(agent, thread, cursor)) due.add(ref);
    } catch (error) {
      errors.push(error);
      recorder.fault(`${member.agent} transcript`, messageOf(error));
    }
  }
  // A session that turned out to be another repository's is gone from the store.
  const stillHere = (refs: Iterable<number>) => Array.from(refs, (ref) => sessionByRef(store, ref)).filter(Boolean);
  for (const session of stillHere([...due].sort((a, b) => a - b))) readSession(recorder, session);
  const parents = new Set([...isJustRead ? [] : [member.root, member.ref], ...due]);
  return [...errors, ...findSubagents(recorder, stillHere(parents), seen)];
}

/** Like {@link readFamily}, and also asks every task for subagents, which a hook has no time for. */
export function readWholeFamily(recorder: Recorder, root: Session): void {
  readFamily(recorder, root);
  findSubagents(recorder, familyOf(recorder.store, root.ref).filter(({ parent }) => parent !== null));
}

/**
 * Adds and reads the subagents of these sessions, all of one family, that only the agent's files tell of. `seen` holds
 * transcripts that the caller knows to be the family's.
 */
export function findSubagents(recorder: Recorder, parents: Session[], seen?: Set<string>): unknown[] {
  const errors: unknown[] = [];
  const queue = [...parents];
  let known: Set<string> | undefined;
  for (const parent of queue) {
    try {
      for (const thread of suggestedSubagents(recorder, parent)) {
        if (seen?.has(thread.transcript)) continue;
        known ??= new Set(familyPaths(recorder.store, parent.root));
        if (known.has(thread.transcript)) continue;
        known.add(thread.transcript);
        const origin = recorder.agent(parent.agent).origin?.(thread);
        const child = origin && sessionFor(recorder, parent.agent, thread, origin);
        if (!child) continue;
        readSession(recorder, child);
        queue.push(child);
      }
    } catch (error) {
      if (isStoreFault(error)) throw error;
      errors.push(error);
    }
  }
  return errors;
}
