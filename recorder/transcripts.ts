/** Reads on in sessions' transcripts. */
import type { ReadOptions } from "../adapters/agents/agent.ts";
import type { Fact, Origin, Thread } from "../adapters/agents/facts.ts";
import type { AgentName } from "../adapters/agents/list.ts";
import { messageOf } from "../adapters/failure.ts";
import { rootsWithUnheardTasks, taskWithBrief } from "../adapters/store/aliases.ts";
import { type Session, sessionByRef, updateSession } from "../adapters/store/sessions.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import { saveTranscript, type Transcript, transcriptsOf } from "../adapters/store/transcripts.ts";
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
export function readSession(recorder: Recorder, session: Session, options?: ReadOptions): void {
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
    if (attempt((session) => readTranscript(recorder, session, transcript, options))) grew = true;
  }
  if (isSampled && grew) store.transaction(() => reconcileSamples(recorder, session));
}

/** False where the transcript gained nothing. */
function readTranscript(
  recorder: Recorder,
  session: Session,
  { path, cursor, turn }: Transcript,
  options?: ReadOptions,
): boolean {
  const position: Position = { turn };
  const lines = new KeptLines(recorder);
  let faults = 0;
  // Lines can be read long after they were written, so their own times say when the session was last at work.
  let latest = 0;
  const next = recorder.agent(session.agent).read({ id: session.id, transcript: path }, cursor, (fact) => {
    latest = Math.max(latest, (fact.kind === "call" ? fact.call.at : fact.at) ?? 0);
    const subject = subjectOf(recorder, session, fact);
    if (!subject || fact.kind === "fault" && ++faults > MAX_FAULTS) return;
    if (fact.kind === "line") lines.add(subject, turnAt(recorder, subject, position), fact);
    else applyFact(recorder, subject, fact, subject === session ? position : { turn: null });
  }, options);
  if (next === cursor) return false;
  lines.flush();
  saveTranscript(recorder.store, session.ref, { path, cursor: next, turn: position.turn });
  updateSession(recorder.store, session, { lastAt: Math.max(session.lastAt, Math.min(latest, recorder.now)) });
  return true;
}

/** The threads that the agent's files suggest are this session's subagents. */
export function suggestedSubagents(
  recorder: Recorder,
  { ref, agent, id }: Session,
): (Thread & { transcript: string })[] {
  const { subagents } = recorder.agent(agent);
  if (!subagents) return [];
  return transcriptsOf(recorder.store, ref)
    .flatMap(({ path, cursor }) => subagents({ id, transcript: path }, cursor))
    .filter((thread): thread is Thread & { transcript: string } => thread.transcript !== null);
}
