/** Reads on in sessions' transcripts. */
import type { Fact, Origin, Thread } from "../adapters/agents/facts.ts";
import type { AgentName } from "../adapters/agents/list.ts";
import { messageOf } from "../adapters/failure.ts";
import { rootsWithUnheardTasks, taskWithBrief } from "../adapters/store/aliases.ts";
import { familyOf, findSession, type Session, sessionByRef, updateSession } from "../adapters/store/sessions.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import { familyTranscripts, saveTranscript, type Transcript, transcriptsOf } from "../adapters/store/transcripts.ts";
import { IN_TURN } from "../machines/session/events.ts";
import { applyFact, type Position, turnAt } from "./facts.ts";
import { placeThread } from "./family.ts";
import { KeptLines } from "./kept-lines.ts";
import type { Recorder } from "./recorder.ts";
import { readSamples, reconcileSamples } from "./samples.ts";

/** How many unreadable lines of one read are named in the fault log. */
const MAX_FAULTS = 3;

/** The session or task for a thread, placed under its parent where that is proved. Null if it is another repository's. */
export function sessionFor(
  recorder: Recorder,
  agent: AgentName,
  thread: Thread,
  claimed?: Partial<Origin>,
): Session | null {
  const found = claimed ? undefined : awaitedSubagent(recorder, agent, thread.id);
  const origin = found ? recorder.agent(agent).origin?.(found) ?? undefined : claimed;
  return placeThread(recorder, agent, found ?? thread, origin, (parent) => readSession(recorder, parent));
}

/** A hook that names no parent may be from a task that so far only its parent has told of. That parent's files say. */
function awaitedSubagent(
  recorder: Recorder,
  agent: AgentName,
  id: string,
): (Thread & { transcript: string }) | undefined {
  return rootsWithUnheardTasks(recorder.store, agent)
    .flatMap((root) => suggestedSubagents(recorder, root))
    .find((thread) => thread.id === id);
}

/** The session that a fact is about. A subagent that it names is, unless it says otherwise, the teller's own. */
export function subjectOf(recorder: Recorder, teller: Session, { about }: Fact): Session | null {
  if (!about || about.id === teller.id) return teller;
  if (about.id === "") return taskWithBrief(recorder.store, teller, about.brief ?? 0) ?? null;
  return sessionFor(recorder, teller.agent, about, {
    ...about,
    parent: about.parent ?? { id: teller.id, transcript: null },
  });
}

/** Applies what the session's own transcripts have gained. One that cannot be read is a fault, and is tried again later. */
export function readSession(recorder: Recorder, session: Session): void {
  const { store } = recorder;
  const attempt = (read: (session: Session) => boolean): boolean => {
    try {
      return store.transaction(() => read(sessionByRef(store, session.ref)));
    } catch (error) {
      if (isStoreFault(error)) throw error;
      recorder.fault(`${session.agent} transcript`, messageOf(error));
      return false;
    }
  };
  // Samples come first: one that landed after a stop is of that turn, even if the next prompt is already written.
  const isSampled = !!recorder.agent(session.agent).readSamples;
  let grew = isSampled && attempt((session) => readSamples(recorder, session));
  for (const transcript of transcriptsOf(store, session.ref)) {
    if (attempt((session) => readTranscript(recorder, session, transcript))) grew = true;
  }
  if (isSampled && grew) store.transaction(() => reconcileSamples(recorder, session));
}

/** False where the transcript gained nothing. */
function readTranscript(recorder: Recorder, session: Session, { path, cursor, turn }: Transcript): boolean {
  const position: Position = { turn };
  const lines = new KeptLines(recorder);
  let faults = 0;
  const next = recorder.agent(session.agent).read({ id: session.id, transcript: path }, cursor, (fact) => {
    const subject = subjectOf(recorder, session, fact);
    if (!subject || fact.kind === "fault" && ++faults > MAX_FAULTS) return;
    if (fact.kind === "line") lines.add(subject, turnAt(recorder, subject, position), fact);
    else applyFact(recorder, subject, fact, subject === session ? position : { turn: null });
  });
  if (next === cursor) return false;
  lines.flush();
  saveTranscript(recorder.store, session.ref, { path, cursor: next, turn: position.turn });
  updateSession(recorder.store, session, { lastAt: Math.max(session.lastAt, recorder.now) });
  return true;
}

/**
 * Reads a root and its subagents, and finds those that fired no hook. With `recent`, subagents that finished before the
 * current turn are left out, so that a hook's cost does not grow with them.
 */
export function readFamily(recorder: Recorder, root: number, scope: "recent" | "all"): void {
  const { store } = recorder;
  const since = scope === "all" ? 0 : sessionByRef(store, root).context.turn?.startedAt ?? 0;
  const known = new Set(familyTranscripts(store, root).map(({ path }) => path));
  const queue = familyOf(store, root).filter(({ ref, state, lastAt }) =>
    ref === root || IN_TURN.includes(state) || lastAt >= since
  );
  for (const member of queue) {
    if (!member.placed && !retryOrigin(recorder, member)) continue;
    readSession(recorder, member);
    for (const thread of suggestedSubagents(recorder, member)) {
      if (known.has(thread.transcript)) continue;
      known.add(thread.transcript);
      const origin = recorder.agent(member.agent).origin?.(thread);
      const child = origin && sessionFor(recorder, member.agent, thread, origin);
      if (child) queue.push(child);
    }
  }
}

/** False where the session turned out to be another repository's. */
function retryOrigin(recorder: Recorder, { ref, agent, id }: Session): boolean {
  for (const { path } of transcriptsOf(recorder.store, ref)) sessionFor(recorder, agent, { id, transcript: path });
  return findSession(recorder.store, agent, id) !== undefined;
}

function suggestedSubagents(recorder: Recorder, { ref, agent, id }: Session): (Thread & { transcript: string })[] {
  const { subagents } = recorder.agent(agent);
  if (!subagents) return [];
  return transcriptsOf(recorder.store, ref)
    .flatMap(({ path, cursor }) => subagents({ id, transcript: path }, cursor))
    .filter((thread): thread is Thread & { transcript: string } => thread.transcript !== null);
}
