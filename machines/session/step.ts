import { type ExecutableActionObject, transition } from "xstate";
import type { Effect, SessionContext, SessionEvent, SessionState } from "./events.ts";
import { createSessionMachine, hasRule, type SessionMachine } from "./machine.ts";
import { type Asked, whileWitnessing } from "./witness.ts";

export interface Snapshot {
  state: SessionState;
  context: SessionContext;
}

/** One event's passage through the machine. */
export interface Step extends Snapshot {
  effects: Effect[];
  asked: Asked;
  /** Why nothing happened: the guard that said so, or `unhandled` where the state has no rule that applies. */
  ignored: string | null;
}

const machines: Partial<Record<SessionEvent["type"], SessionMachine>> = {};

/** Applies one event to a stored snapshot. */
export function step({ state, context }: Snapshot, event: SessionEvent): Step {
  // Every hook sends a contact, which only an ended session has a rule for.
  if (!hasRule(state, event.type)) {
    return { state, context, effects: [], asked: [], ignored: "unhandled" };
  }
  const machine = machines[event.type] ??= createSessionMachine(event.type);
  const [[next, actions], asked] = whileWitnessing(() =>
    transition(machine, machine.resolveState({ value: state, context }), event)
  );
  const effects = (actions as readonly ExecutableActionObject[]).flatMap((action) =>
    action.type === "xstate.emit" ? [(action.params as { event: Effect }).event] : []
  );
  const unchanged = next.value === state && next.context === context && effects.length === 0;
  const ignored = unchanged ? asked.findLast(([, answer]) => answer)?.[0] ?? "unhandled" : null;
  return { state: next.value, context: next.context, effects, asked, ignored };
}
