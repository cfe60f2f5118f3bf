/** Turns the facts about prompts, reports and stops into events, adding what the store knows. */
import type { FactOf } from "../adapters/agents/facts.ts";
import { now } from "../adapters/clock.ts";
import { mark, markValue } from "../adapters/store/marks.ts";
import { type Session, sessionByRef } from "../adapters/store/sessions.ts";
import { hasCallIn } from "../adapters/store/sums.ts";
import { transcriptsOf } from "../adapters/store/transcripts.ts";
import { untoldTurns, witnessTurn } from "../adapters/store/turns.ts";
import { digest } from "../machines/digest.ts";
import type { EventOf, TurnReference } from "../machines/session/events.ts";
import { MATCHED_TURNS, turnOfPrompt } from "../machines/session/prompt-match.ts";
import type { Step } from "../machines/session/step.ts";
import { endSubagents, reviewSubagents, send } from "./lifecycle.ts";
import type { Recorder } from "./recorder.ts";

/** Where a fact was learnt. */
export type Source = "hook" | "transcript";

/** Applies a prompt, and gives the number of its turn. */
export function applyPrompt(recorder: Recorder, session: Session, fact: FactOf<"prompt">, source: Source): number {
  const { store } = recorder;
  const { ref, context: { turn } } = sessionByRef(store, session.ref);
  const witness = source === "hook" ? "announced" : "logged";
  const hash = digestOf(fact.text);
  const { key } = fact;
  const { key: identity, knownTurn: byKey } = reference(recorder, ref, key ?? fact.lineKey);
  const untold = (latest: number) => untoldTurns(store, ref, witness, latest - MATCHED_TURNS);
  const knownTurn = byKey ?? (turn && turnOfPrompt({ source, key, digest: hash }, untold(turn.number), turn));
  // A spooled hook is applied as of its own time, when the transcript may already hold later prompts.
  const at = Math.min(fact.at ?? recorder.now, now());
  const answered = isAnswered(recorder, session);
  const result = send(recorder, ref, { type: "prompt", at, source, key, knownTurn, digest: hash, answered });
  const number = openedTurn(result) ?? knownTurn ?? result.context.turn!.number;
  if (identity !== null) mark(store, ref, "turn", identity, number);
  witnessTurn(store, ref, number, witness, { text: recorder.keepsText ? fact.text : null, digest: hash });
  return number;
}

export function applyReport(recorder: Recorder, { ref }: Session, fact: FactOf<"report">, source: Source): void {
  const { store } = recorder;
  if (fact.from) mark(store, ref, "received", `${fact.from}:${fact.key ?? recorder.now}`, fact.from);
  const named = reference(recorder, ref, fact.turnKey);
  // A hook that was applied before says nothing new, and a report in the transcript has already been acted on.
  const wakes = source === "hook" &&
    (named.key === null || mark(store, ref, "delivery", `report:${fact.from}:${named.key}`));
  const { context } = wakes
    ? send(recorder, ref, { type: "report", at: recorder.now, ...named })
    : sessionByRef(store, ref);
  if (named.key !== null && context.turn) mark(store, ref, "turn", named.key, context.turn.number);
}

export function applyInvocation(recorder: Recorder, session: Session, fact: FactOf<"invocation">): void {
  const { store } = recorder;
  const cursors = transcriptsOf(store, session.ref).flatMap(({ cursor }) => cursor === null ? [] : [cursor]);
  const endsWithPrompt = cursors.some((cursor) => recorder.agent(session.agent).endsWithPrompt?.(cursor));
  const transcript = cursors.length === 0 ? "missing" : endsWithPrompt ? "ends_with_prompt" : "other";
  const { first, position, prompt } = fact;
  const hash = digestOf(prompt);
  const result = send(recorder, session.ref, {
    type: "invocation",
    at: recorder.now,
    first,
    position,
    digest: hash,
    transcript,
  });
  const opened = openedTurn(result);
  if (opened) {
    witnessTurn(store, session.ref, opened, "announced", { text: recorder.keepsText ? prompt : null, digest: hash });
  }
}

export function applyWork(recorder: Recorder, { ref }: Session, turnKey?: string | null): void {
  const named = reference(recorder, ref, turnKey);
  nameTurn(recorder, ref, named, send(recorder, ref, { type: "work", at: recorder.now, ...named }));
}

export function applyStop(recorder: Recorder, session: Session, fact: FactOf<"stop">): void {
  const { store } = recorder;
  const { ref, parent, id, context } = sessionByRef(store, session.ref);
  const named = reference(recorder, ref, fact.turnKey);
  const { liveTasks } = fact;
  const isCurrent = named.knownTurn === null || named.knownTurn === context.turn?.number;
  if (liveTasks && isCurrent) endSubagents(recorder, session, (child) => !liveTasks.includes(child.id));
  // Keyed by the subagent's previous finish, so that a repeat of this stop is no second report.
  const isFirstDelivery = sessionByRef(store, ref).state !== "idle" || !context.turn;
  if (fact.reports && parent !== null && isFirstDelivery) {
    mark(store, parent, "sent", `${id}:${context.finishedAt}`, id);
  }

  const event: EventOf<"stop"> = {
    type: "stop",
    at: recorder.now,
    ...named,
    digest: digestOf(fact.prompt),
    answered: isAnswered(recorder, session),
    live: fact.live,
    failed: fact.failed ?? false,
    ifRunning: fact.ifRunning,
    subagents: reviewSubagents(recorder, session),
  };
  nameTurn(recorder, ref, named, send(recorder, ref, event));
}

function reference({ store }: Recorder, ref: number, key: string | null | undefined): TurnReference {
  return { key: key ?? null, knownTurn: key ? markValue<number>(store, ref, "turn", key) ?? null : null };
}

function openedTurn({ effects }: Step): number | undefined {
  return effects.find((effect) => effect.type === "recordTurn")?.turn;
}

/** An id that opened no turn names the current one, if that has none of its own. */
function nameTurn({ store }: Recorder, ref: number, { key }: TurnReference, result: Step): void {
  const opened = openedTurn(result);
  const { turn } = result.context;
  const named = opened ?? (turn?.key === null ? turn.number : undefined);
  if (key !== null && named) mark(store, ref, "turn", key, named);
  if (opened) witnessTurn(store, ref, opened, "announced", { text: null, digest: null });
}

/** Whether its turn has a call. A task's calls are filed under its root's turns, so only a root can have an unanswered one. */
export function isAnswered({ store }: Recorder, session: Session): boolean {
  const { ref, parent, context: { turn } } = sessionByRef(store, session.ref);
  return parent !== null || !!turn && hasCallIn(store, ref, turn.number);
}

function digestOf(text: string | null | undefined): number | null {
  return text ? digest(text.trim()) : null;
}
