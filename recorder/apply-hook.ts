/** Applies an agent's hook inside the store's transaction. */
import type { Fact } from "../adapters/agents/facts.ts";
import { addEntry } from "../adapters/store/journal.ts";
import { mark } from "../adapters/store/marks.ts";
import { findSession, rootTurn, type Session, sessionByRef, updateSession } from "../adapters/store/sessions.ts";
import { IN_TURN } from "../machines/session/events.ts";
import type { Delivery } from "./delivery.ts";
import { applyFact } from "./facts.ts";
import { findSubagents, readFamily } from "./family-transcripts.ts";
import { KeptLines } from "./kept-lines.ts";
import { review, send } from "./lifecycle.ts";
import type { Recorder } from "./recorder.ts";
import { readSession, sessionFor, subjectOf } from "./transcripts.ts";
import { isAnswered } from "./turn-facts.ts";

/** Records a hook, and gives the session or task that fired it: null where that is another repository's. */
export function applyHook(recorder: Recorder, delivery: Delivery): Session | null {
  const { store } = recorder;
  const { agent, observation: { thread, origin, facts, deliveryKey }, sighting } = delivery;
  recorder.now = delivery.at;
  meet(recorder, delivery);
  const placed = sessionFor(recorder, agent, thread, origin);
  if (!placed) return null;
  // As the previous hook left it: a command whose start went unheard began after that.
  const session = { ...placed };
  touch(recorder, placed, delivery);
  send(recorder, session.ref, { type: "contact", at: delivery.at });

  readEnough(recorder, session, facts);
  // Whether a stop ends the turn depends on which subagents there are.
  const mayClose = session.parent === null && facts.some(({ kind }) => kind === "stop" || kind === "end");
  if (mayClose) findSubagents(recorder, [session]);

  const { lineCount: lines } = sessionByRef(store, session.ref);
  const payload = recorder.keepsText ? delivery.observation.payload : null;
  addEntry(store, session.ref, delivery.at, { kind: "hook", event: delivery.event, payload, lines });

  if (deliveryKey === undefined || mark(store, session.ref, "delivery", deliveryKey)) {
    const kept = new KeptLines(recorder);
    for (const fact of facts) {
      const subject = subjectOf(recorder, { ...placed, lastAt: session.lastAt }, fact);
      if (subject && fact.kind === "line") kept.add(subject, rootTurn(store, subject), fact);
      else if (subject) applyFact(recorder, subject, fact, sighting);
    }
    kept.flush();
  }
  const after = sessionByRef(store, session.ref);
  // A closed turn is settled with its subagents' last calls and edits.
  if (mayClose && !IN_TURN.includes(after.state)) {
    readFamily(recorder, after, { since: after.context.turn?.startedAt, isJustRead: true });
  }
  return after;
}

/**
 * Reads the session's transcript, and the calls that have yet to reach it only where they matter: before a new turn
 * begins, and to tell whether a stop has an answer to stop after.
 */
function readEnough(recorder: Recorder, session: Session, facts: Fact[]): void {
  const transcriptOnly = facts.every((fact) => "tool" in fact || fact.kind === "stop");
  readSession(recorder, session, { transcriptOnly });
  const stops = facts.some(({ kind }) => kind === "stop");
  if (transcriptOnly && stops && !isAnswered(recorder, session)) readSession(recorder, session);
}

/** A session that comes back in another process may have died in the last one, in mid-turn. */
function meet(recorder: Recorder, { agent, observation, process }: Delivery): void {
  const known = findSession(recorder.store, agent, observation.thread.id);
  if (!known || known.process === process || known.state === "ended") return;
  readSession(recorder, known);
  review(recorder, known.ref);
}

function touch({ store }: Recorder, session: Session, { observation, process, branch, at }: Delivery): void {
  const { cwd, model } = observation;
  updateSession(store, session, { process, cwd, model: model ?? undefined, branch: branch ?? undefined, lastAt: at });
  // A parent that is known only through its subagent lives in the same process.
  for (let ref = session.ref, member = session;; member = sessionByRef(store, ref)) {
    updateSession(store, member, { process: member.process ?? process, watched: Number(member.parent === null) });
    if (member.parent === null) return;
    ref = member.parent;
  }
}
