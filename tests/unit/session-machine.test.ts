import { expect, test } from "bun:test";
import { transition } from "xstate";
import { getAdjacencyMap } from "xstate/graph";
import { INITIAL_CONTEXT } from "../../machines/session/events.ts";
import { createSessionMachine } from "../../machines/session/machine.ts";
import { step } from "../../machines/session/step.ts";

const NOW = 10_000_000;
const NONE = { running: 0, lastFinishAt: null, unreadReports: 0 };
const RUNNING = { ...NONE, running: 1 };
const DONE = { ...NONE, lastFinishAt: NOW };

/** Every combination of the listed values. */
function every(type, fields = {}) {
  return Object.entries(fields).reduce(
    (events, [name, values]) => events.flatMap((event) => values.map((value) => ({ ...event, [name]: value }))),
    [{ type, at: NOW }],
  );
}

function eventsFor({ context: { turn, position } }) {
  const named = (events) =>
    [
      { key: null, knownTurn: null },
      { key: "new", knownTurn: null },
      { key: "own", knownTurn: turn?.number ?? null },
      { key: "old", knownTurn: 0 },
    ]
      .flatMap((reference) => events.map((event) => ({ ...event, ...reference })));
  return [
    ...["contact", "launch", "task_started"].flatMap((type) => every(type)),
    ...every("end", { subagentsSurvive: [false], tentative: [false, true] }),
    ...named([...every("report"), ...every("work")]),
    ...named(
      every("prompt", { source: ["hook", "transcript"], at: [NOW - 1, NOW + 1], digest: [1], answered: [false] }),
    ),
    ...named(
      every("stop", {
        live: ["nothing", "commands"],
        digest: [null],
        answered: [true, false],
        failed: [false],
        ifRunning: [false, true],
        subagents: [NONE],
      }),
    ),
    ...every("invocation", {
      first: [true, false],
      position: [position, (position ?? 0) + 1],
      digest: [null],
      transcript: ["missing", "ends_with_prompt", "other"],
    }),
    ...every("review", {
      process: ["alive", "gone"],
      isTask: [true],
      silentMs: [0, 3_600_000],
      subagents: [NONE, DONE],
    }),
  ];
}

const sessionMachine = createSessionMachine();

function reachableNodes() {
  const graph = getAdjacencyMap(sessionMachine, {
    events: eventsFor,
    serializeState: ({ value, context: { turn, previousTurn, position, finishedAt } }) =>
      JSON.stringify([
        value,
        turn?.announced,
        turn?.stopped,
        !turn?.key,
        previousTurn?.stopped,
        position === null,
        !finishedAt,
      ]),
  });
  return Object.values(graph);
}

const nodes = reachableNodes();

test("every state and every transition can be reached", () => {
  const taken = new Set(
    nodes.flatMap(({ state, transitions }) =>
      Object.values(transitions).flatMap(({ event }) => sessionMachine.getTransitionData(state, event))
    ),
  );
  const declared = Object.values(sessionMachine.states).flatMap((node) => [...node.transitions.values()].flat());

  expect([...new Set(nodes.map(({ state }) => state.value))].sort()).toEqual(Object.keys(sessionMachine.states).sort());
  const missed = declared.filter((transition) => !taken.has(transition));
  expect(missed.map(({ source, eventType, guard }) => `${source.key} ${eventType} ${guard ?? ""}`)).toEqual([]);
});

test("a step, which makes only its event's rules, does what the whole machine does", () => {
  for (const { state, transitions } of nodes) {
    for (const { event } of Object.values(transitions)) {
      const [next, actions] = transition(sessionMachine, state, event);
      const effects = actions.filter(({ type }) => type === "xstate.emit").map(({ params }) => params.event);
      const taken = step({ state: state.value, context: state.context }, event);
      expect([taken.state, taken.context, taken.effects]).toEqual([next.value, next.context, effects]);
    }
  }
});

function after(...events) {
  return events.reduce((snapshot, event) => step(snapshot, { at: NOW, key: null, knownTurn: null, ...event }), {
    state: "idle",
    context: INITIAL_CONTEXT,
  });
}

const prompt = { type: "prompt", source: "hook", digest: 1, answered: false };
const pause = { type: "stop", live: "something", digest: null, answered: true, failed: false, subagents: RUNNING };
const review = (subagents) => ({ type: "review", process: "alive", isTask: false, silentMs: 0, subagents });

test("a paused parent's turn ends within a minute of its last subagent's finish, and not later", () => {
  expect(after(prompt, pause, review({ ...NONE, lastFinishAt: NOW - 60_000 })).state).toBe("idle");
  expect(after(prompt, pause, review({ ...NONE, lastFinishAt: NOW - 60_001 })).state).toBe("awaiting_subagents");
});

test("an unread report keeps a paused parent's turn open", () => {
  expect(after(prompt, pause, review({ ...DONE, unreadReports: 1 })).state).toBe("awaiting_subagents");
});

test("a step names the guards that it asked and the one that made it ignore the event", () => {
  const { asked, ignored, effects } = after(prompt, prompt);
  expect(asked).toEqual([["belongsToEarlierTurn", false], ["announcesTurn", false], ["alreadyOpenedTurn", true]]);
  expect({ ignored, effects }).toEqual({ ignored: "alreadyOpenedTurn", effects: [] });
});

test("a process that cannot be looked up is taken for gone only after a day of silence", () => {
  const unseen = (silentMs) => ({ ...review(NONE), process: "unknown", silentMs });
  expect(after(prompt, unseen(3_600_000)).state).toBe("active");
  expect(after(prompt, unseen(25 * 3_600_000)).state).toBe("ended");
});

const sign = { ...pause, live: "unsaid", subagents: NONE, failed: true, ifRunning: true };

test("a sign that the agent is at rest ends a running turn, and changes nothing once it has stopped", () => {
  expect(after(prompt, sign)).toMatchObject({ state: "idle", context: { lost: true } });
  expect(after(prompt, { ...pause, live: "nothing" }, sign).ignored).toBe("onlyConfirmsRest");
  expect(after(prompt, pause, sign).ignored).toBe("onlyConfirmsRest");
  expect(after(prompt, { ...sign, key: "unseen" }).ignored).toBe("isSignOfOtherTurn");
});

test("a tentative end leaves a session waiting for its subagents, and ends any other", () => {
  const end = { type: "end", subagentsSurvive: false, tentative: true };
  expect(after(prompt, pause, end).state).toBe("awaiting_subagents");
  expect(after(prompt, { ...pause, live: "nothing" }, end).state).toBe("ended");
});
