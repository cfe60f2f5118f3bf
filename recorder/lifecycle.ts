/** Sends events to sessions' machines and performs the effects that they ask for. */
import { liveness } from "../adapters/processes.ts";
import { addEntry } from "../adapters/store/journal.ts";
import { unreadReports } from "../adapters/store/marks.ts";
import {
  childCounts,
  rootTurn,
  runningChildren,
  runningTasks,
  type Session,
  sessionByRef,
  updateSession,
} from "../adapters/store/sessions.ts";
import { insertTurn, requestSettling, setTurnFate } from "../adapters/store/turns.ts";
import { type Effect, IN_TURN, type Liveness, type SessionEvent, type Subagents } from "../machines/session/events.ts";
import { isWorthReviewing } from "../machines/session/review.ts";
import { type Step, step } from "../machines/session/step.ts";
import type { Recorder } from "./recorder.ts";
import { closeShells } from "./shell-runs.ts";
import { recordUnreportedTurn } from "./unreported-turn.ts";

/** Events that are sent all the time, and are worth a journal entry only when they change something. */
const ROUTINE: SessionEvent["type"][] = ["contact", "review", "task_started"];

/** Applies an event to the session's stored snapshot. Effects may send further events, to it or to its relatives. */
export function send(recorder: Recorder, ref: number, event: SessionEvent): Step {
  const { store } = recorder;
  const session = sessionByRef(store, ref);
  const result = step(session, event);
  const { state, context, asked, ignored } = result;
  if (!ignored || !ROUTINE.includes(event.type)) {
    const turn = context.turn?.number ?? 0;
    addEntry(store, ref, recorder.now, { kind: "step", event, from: session.state, to: state, turn, asked, ignored });
  }
  updateSession(store, session, { state, context });
  for (const effect of result.effects) perform(recorder, session, effect, event);
  return result;
}

/** Asks the machines of a session and its family's running tasks whether they are still alive, and still waiting. */
export function review(recorder: Recorder, ref: number): void {
  reviewTasks(recorder, sessionByRef(recorder.store, ref));
  reviewOne(recorder, ref);
}

/** The state of a session's direct subagents, after those that died or are stuck have been ended. */
export function reviewSubagents(recorder: Recorder, session: Session): Subagents {
  reviewTasks(recorder, session);
  return subagentsOf(recorder, session);
}

function reviewTasks(recorder: Recorder, session: Session): void {
  // Hundreds may run at once, nearly always in one process.
  const processes = new Map<string | null, Liveness>();
  for (const { ref, state, process, lastAt } of runningTasks(recorder.store, session.root)) {
    if (!processes.has(process)) processes.set(process, liveness(process));
    const isDue = ref !== session.ref && isWorthReviewing(state, processes.get(process)!, recorder.now - lastAt);
    if (isDue) reviewOne(recorder, ref);
  }
}

function reviewOne(recorder: Recorder, ref: number): void {
  const session = sessionByRef(recorder.store, ref);
  send(recorder, ref, {
    type: "review",
    at: recorder.now,
    process: liveness(session.process),
    isTask: session.parent !== null,
    silentMs: recorder.now - session.lastAt,
    subagents: subagentsOf(recorder, session),
  });
}

function subagentsOf({ store }: Recorder, session: Session): Subagents {
  const { running, lastFinishAt } = childCounts(store, session);
  return { running, lastFinishAt, unreadReports: lastFinishAt === null ? 0 : unreadReports(store, session.ref) };
}

/** Tells the session's ancestors that it is at work. */
export function wakeAncestors(recorder: Recorder, session: Session): void {
  for (let ref = session.parent; ref !== null; ref = sessionByRef(recorder.store, ref).parent) {
    send(recorder, ref, { type: "task_started", at: recorder.now });
  }
}

/** Tells a parent how its subagents stand, after one of them finished. */
export function reviewParent(recorder: Recorder, { parent }: Session): void {
  if (parent === null) return;
  const subagents = subagentsOf(recorder, sessionByRef(recorder.store, parent));
  // Whether the parent itself is alive is a question for its own review.
  send(recorder, parent, { type: "review", at: recorder.now, process: "alive", isTask: false, silentMs: 0, subagents });
}

/** Ends those of the session's running subagents that `isOver` picks, with their own descendants. */
export function endSubagents(recorder: Recorder, session: Session, isOver: (child: Session) => boolean): void {
  for (const child of runningChildren(recorder.store, session).filter(isOver)) {
    send(recorder, child.ref, { type: "end", at: recorder.now, subagentsSurvive: false });
  }
}

function perform(recorder: Recorder, session: Session, effect: Effect, event: SessionEvent): void {
  const { store } = recorder;
  switch (effect.type) {
    case "recordTurn":
      return insertTurn(store, session.ref, effect.turn, event.at);
    case "resumeTurn":
      return setTurnFate(store, session.ref, effect.turn, "open");
    case "closeTurn":
      if (event.type !== "stop" || effect.how === "cut_off") recordUnreportedTurn(recorder, session, effect.turn);
      return closeTurn(recorder, session, effect);
    case "wakeAncestors":
      return wakeAncestors(recorder, session);
    case "reviewParent":
      return reviewParent(recorder, session);
    case "endSubagents":
      return endSubagents(recorder, session, () => true);
  }
}

function closeTurn(recorder: Recorder, session: Session, { turn, how }: Effect & { type: "closeTurn" }): void {
  closeShells(recorder, session, turn, how);
  const root = sessionByRef(recorder.store, session.root);
  // A task's work is settled with its root's turn, unless it has outlived that.
  if (session.parent === null) requestSettling(recorder.store, root.ref, turn);
  else if (!IN_TURN.includes(root.state)) requestSettling(recorder.store, root.ref, rootTurn(recorder.store, root));
  recorder.unsettled.add(root.ref);
}
