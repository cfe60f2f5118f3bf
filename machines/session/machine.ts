/** The session machine: one per session, subagents included. It decides; its caller performs the effects. */
import { assign, emit, enqueueActions, type MachineContext, setup } from "xstate";
import {
  type Effect,
  INITIAL_CONTEXT,
  type SessionContext,
  type SessionEvent,
  type SessionState,
  type Turn,
} from "./events.ts";
import * as guards from "./guards.ts";
import { witnessed } from "./witness.ts";

type Args = { context: SessionContext; event: SessionEvent };

function newTurn({ context, event }: Args): Turn {
  return {
    number: context.turnCount + 1,
    key: "key" in event ? event.key : null,
    digest: "digest" in event ? event.digest : null,
    startedAt: event.at,
    announced: !(event.type === "prompt" && event.source === "transcript"),
    stopped: false,
  };
}

function changeTurn(change: Partial<Turn>): (args: Args) => MachineContext {
  return ({ context: { turn } }) => ({ turn: turn && { ...turn, ...change } });
}

function finishTime({ context, event }: Args): number {
  return Math.max(event.at, context.finishedAt ?? 0);
}

const session = setup({
  types: { context: {} as SessionContext, events: {} as SessionEvent, emitted: {} as Effect },
  // Each guard is only used on the events that it names, which XState's types cannot express.
  guards: witnessed(guards as Record<keyof typeof guards, (args: Args) => boolean>),
  actions: {
    wakeAncestors: emit({ type: "wakeAncestors" }),
    reviewParent: emit({ type: "reviewParent" }),
    ignore: () => {},
    announce: assign(changeTurn({ announced: true })),
    markStopped: assign(changeTurn({ stopped: true })),
    notePosition: assign(({ event }) => event.type === "invocation" ? { position: event.position } : {}),
    countTurn: enqueueActions(({ context, enqueue }) => {
      enqueue.assign({ turnCount: context.turnCount + 1 });
      enqueue.emit({ type: "recordTurn", turn: context.turnCount + 1 });
    }),
    openTurn: enqueueActions(({ context, event, enqueue }) => {
      const turn = newTurn({ context, event });
      enqueue.assign({ turn, turnCount: turn.number, previousTurn: context.turn, lost: false });
      enqueue.emit({ type: "recordTurn", turn: turn.number });
    }),
    resumeTurn: enqueueActions(({ context, enqueue }) => {
      enqueue.assign({ lost: false });
      enqueue.emit({ type: "resumeTurn", turn: context.turn?.number ?? 0 });
    }),
    closeTurn: enqueueActions(({ context, event, enqueue }) => {
      enqueue.assign({ lost: event.type === "stop" && event.failed, finishedAt: finishTime({ context, event }) });
      enqueue.emit({ type: "closeTurn", turn: context.turn?.number ?? 0, how: "stopped" });
    }),
    cutOffTurn: enqueueActions(({ context, event, enqueue }) => {
      enqueue.assign({ lost: true, finishedAt: finishTime({ context, event }) });
      enqueue.emit({ type: "closeTurn", turn: context.turn?.number ?? 0, how: "cut_off" });
    }),
    closeAgain: enqueueActions(({ context, event, enqueue }) => {
      enqueue.assign({ lost: event.type === "stop" && event.failed });
      enqueue.emit({ type: "closeTurn", turn: context.turn?.number ?? 0, how: "again" });
    }),
    /** A stop that had to open its own turn is then handled like any other. */
    retell: enqueueActions(({ context, event, enqueue }) => {
      if (event.type === "stop") enqueue.raise({ ...event, knownTurn: context.turnCount });
    }),
    endSubagents: enqueueActions(({ event, enqueue }) => {
      if (event.type === "stop" ? event.live === "nothing" : !(event.type === "end" && event.subagentsSurvive)) {
        enqueue.emit({ type: "endSubagents" });
      }
    }),
  },
});

const late = { guard: "belongsToEarlierTurn", actions: "ignore" } as const;
const lateWithoutId = { guard: "stopsPreviousTurn", actions: "ignore" } as const;
const repeatedInvocation = { guard: "repeatsInvocation", actions: "ignore" } as const;
const announced = { guard: "announcesTurn", actions: "announce" } as const;
const repeatedPrompt = { guard: "alreadyOpenedTurn", actions: "ignore" } as const;
const missedTurn = { guard: "precedesCurrentTurn", actions: "countTurn" } as const;
const confirmedRest = { guard: "onlyConfirmsRest", actions: "ignore" } as const;
const otherTurnsSign = { guard: "isSignOfOtherTurn", actions: "ignore" } as const;

const stopsTurn = ["markStopped", "endSubagents", "closeTurn", "reviewParent"] as const;
const losesTurn = ["endSubagents", "cutOffTurn", "reviewParent"] as const;

/** What the three states of an open turn do alike. */
const inTurn = {
  prompt: [late, announced, repeatedPrompt, missedTurn, { target: "active", actions: ["cutOffTurn", "openTurn"] }],
  invocation: [
    repeatedInvocation,
    { guard: "opensTurn", target: "active", actions: ["cutOffTurn", "openTurn", "notePosition"] },
    { guard: "answersPrompt", target: "active", actions: ["announce", "notePosition"] },
    { guard: "isWakeUp", target: "wake_up", actions: "notePosition" },
  ],
  stop: [
    late,
    lateWithoutId,
    { guard: "leavesWorkRunning", target: "awaiting_subagents", actions: "markStopped" },
    { target: "idle", actions: stopsTurn },
  ],
  review: [
    { guard: "processIsGone", target: "ended", actions: losesTurn },
    { guard: "isStuck", target: "ended", actions: losesTurn },
  ],
  end: { target: "ended", actions: losesTurn },
} as const;

const chart = {
  id: "session",
  context: INITIAL_CONTEXT,
  initial: "idle",
  states: {
    idle: {
      description: "Between turns.",
      on: {
        prompt: [
          late,
          { guard: "announcesTurn", target: "active", actions: ["announce", "resumeTurn", "wakeAncestors"] },
          repeatedPrompt,
          { guard: "predatesLastStop", actions: ["openTurn", "closeTurn"] },
          { target: "active", actions: ["openTurn", "wakeAncestors"] },
        ],
        report: [
          { guard: "hasNoTurn", target: "wake_up", actions: ["openTurn", "wakeAncestors"] },
          late,
          { target: "wake_up", actions: ["resumeTurn", "wakeAncestors"] },
        ],
        invocation: [
          repeatedInvocation,
          { guard: "opensTurn", target: "active", actions: ["openTurn", "notePosition", "wakeAncestors"] },
          {
            guard: "answersPrompt",
            target: "active",
            actions: ["announce", "resumeTurn", "notePosition", "wakeAncestors"],
          },
          { guard: "isWakeUp", target: "wake_up", actions: ["resumeTurn", "notePosition", "wakeAncestors"] },
          { guard: "continuesAfterStop", target: "active", actions: ["resumeTurn", "notePosition", "wakeAncestors"] },
        ],
        work: [
          late,
          { guard: "namesNewTurn", target: "active", actions: ["openTurn", "wakeAncestors"] },
          { target: "active", actions: ["announce", "resumeTurn", "wakeAncestors"] },
        ],
        stop: [
          late,
          confirmedRest,
          { guard: "namesNewTurn", target: "active", actions: ["openTurn", "retell"] },
          {
            guard: "pausesClosedTurn",
            target: "awaiting_subagents",
            actions: ["markStopped", "resumeTurn", "wakeAncestors"],
          },
          { actions: ["markStopped", "closeAgain"] },
        ],
        task_started: { target: "awaiting_subagents", actions: "resumeTurn" },
        review: { guard: "processIsGone", target: "ended" },
        end: { target: "ended" },
      },
    },
    active: {
      description: "In a turn that a prompt opened.",
      on: {
        ...inTurn,
        invocation: [...inTurn.invocation, { actions: ["announce", "notePosition"] }],
        work: [late, { guard: "namesNewTurn", actions: ["cutOffTurn", "openTurn"] }, { actions: "announce" }],
        stop: [
          otherTurnsSign,
          { guard: "namesNewTurn", actions: ["cutOffTurn", "openTurn", "retell"] },
          ...inTurn.stop,
        ],
        launch: { guard: "turnIsHistory", target: "idle", actions: "cutOffTurn" },
      },
    },
    awaiting_subagents: {
      description: "Stopped, but with subagents or background work still live.",
      on: {
        ...inTurn,
        invocation: [...inTurn.invocation, { target: "wake_up", actions: "notePosition" }],
        report: [late, { target: "wake_up" }],
        work: [late, { target: "wake_up" }],
        review: [...inTurn.review, {
          guard: "subagentsAreDone",
          target: "idle",
          actions: ["closeTurn", "reviewParent"],
        }],
        stop: [confirmedRest, ...inTurn.stop],
        end: [{ guard: "onlyWaits", actions: "ignore" }, inTurn.end],
      },
    },
    wake_up: {
      description: "Running again in the same turn, because a subagent or background task reported.",
      on: {
        ...inTurn,
        invocation: [...inTurn.invocation, { actions: "notePosition" }],
        stop: [otherTurnsSign, ...inTurn.stop],
      },
    },
    ended: {
      description: "The agent said so, or its process is gone. Any later hook reopens it.",
      on: {
        contact: { target: "idle" },
        prompt: [late, repeatedPrompt, { actions: ["openTurn", "closeTurn"] }],
      },
    },
  },
} as const satisfies Parameters<typeof session.createMachine>[0];

export type SessionMachine = ReturnType<typeof session.createMachine<typeof chart>>;

/** Whether the state has any rule for this type of event. */
export function hasRule(state: SessionState, type: SessionEvent["type"]): boolean {
  return type in chart.states[state].on;
}

/**
 * Makes the machine, or with `only` its rules for one type of event, which is all that a hook has time to make. No rule
 * raises another type than its own, so both treat that event alike.
 */
export function createSessionMachine(only?: SessionEvent["type"]): SessionMachine {
  if (!only) return session.createMachine(chart);
  const states = Object.entries(chart.states).map(([name, { on }]) => [
    name,
    { on: Object.fromEntries(Object.entries(on).filter(([type]) => type === only)) },
  ]);
  return session.createMachine({ ...chart, states: Object.fromEntries(states) as typeof chart.states });
}
