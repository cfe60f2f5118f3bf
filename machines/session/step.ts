import { type ExecutableActionObject, transition } from "xstate";
import type { Effect, SessionContext, SessionEvent, SessionState } from "./events.ts";
import * as guards from "./guards.ts";
import { sessionMachine } from "./machine.ts";

export interface Snapshot {
  state: SessionState;
  context: SessionContext;
}

/** One event's passage through the machine. */
export interface Step extends Snapshot {
  effects: Effect[];
  /** The guards that were asked, in order, with their answers. */
  asked: [guard: string, answer: boolean][];
  /** Why nothing happened: the guard that said so, or `unhandled` where the state has no rule that applies. */
  ignored: string | null;
}

type Guard = (args: { context: SessionContext; event: SessionEvent }) => boolean;

let asked: Step["asked"] = [];

const witnessed = sessionMachine.provide({
  guards: Object.fromEntries(
    Object.entries(guards).map(([name, guard]): [string, Guard] => [name, (args) => {
      const answer = (guard as Guard)(args);
      asked.push([name, answer]);
      return answer;
    }]),
  ),
});

/** Applies one event to a stored snapshot. */
export function step({ state, context }: Snapshot, event: SessionEvent): Step {
  asked = [];
  const [next, actions] = transition(witnessed, witnessed.resolveState({ value: state, context }), event);
  const effects = (actions as readonly ExecutableActionObject[]).flatMap((action) =>
    action.type === "xstate.emit" ? [(action.params as { event: Effect }).event] : []
  );
  const unchanged = next.value === state && next.context === context && effects.length === 0;
  const ignored = unchanged ? asked.findLast(([, answer]) => answer)?.[0] ?? "unhandled" : null;
  return { state: next.value, context: next.context, effects, asked, ignored };
}
