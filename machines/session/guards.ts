/** The rules of a session's lifecycle. Each is a question about the context and one event. */
import type { EventOf, SessionContext, SessionEvent, Subagents } from "./events.ts";

interface GuardArgs<T extends SessionEvent["type"]> {
  context: SessionContext;
  event: EventOf<T>;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Hooks repeat and run late, so an event can name a turn that another has already followed. */
export function belongsToEarlierTurn({ context, event }: GuardArgs<"prompt" | "report" | "work" | "stop">): boolean {
  return event.knownTurn !== null && event.knownTurn !== context.turn?.number;
}

/** A prompt is told twice, by a hook and by the transcript, and either may be repeated. */
export function alreadyOpenedTurn({ context: { turn }, event }: GuardArgs<"prompt">): boolean {
  if (!turn) return false;
  if (event.knownTurn === turn.number) return true;
  // Without ids, the same words are a new prompt only once the first ones were dealt with.
  const sameWords = event.source === "hook" && event.key === null && event.digest === turn.digest;
  return sameWords && !turn.stopped && !event.answered;
}

/** The transcript can be read before the prompt's hook runs; the turn is under way only from the hook. */
export function announcesTurn({ context: { turn }, event }: GuardArgs<"prompt">): boolean {
  return event.source === "hook" && event.knownTurn === turn?.number && !turn.announced && !turn.stopped;
}

/** A turn whose hook went missing can reach the transcript after the next turn has begun. */
export function precedesCurrentTurn({ context: { turn }, event }: GuardArgs<"prompt">): boolean {
  return event.source === "transcript" && !!turn?.announced && !turn.stopped && !event.answered &&
    event.at < turn.startedAt;
}

/** A prompt that was flushed after its turn had stopped must not make the session look busy. */
export function predatesLastStop({ context, event }: GuardArgs<"prompt">): boolean {
  return event.source === "transcript" && context.finishedAt !== null && event.at <= context.finishedAt;
}

/** Hooks can be enabled in mid-turn, and subagents get no prompt at all. */
export function hasNoTurn({ context }: GuardArgs<SessionEvent["type"]>): boolean {
  return context.turn === null;
}

/** Some turns have no prompt hook; an id that no turn has is the first sign of them. */
export function namesNewTurn({ context: { turn }, event }: GuardArgs<"work" | "stop">): boolean {
  if (!turn) return true;
  return event.key !== null && event.knownTurn === null && (turn.key !== null || turn.stopped);
}

/** The conversation only grows between invocations, unless a new prompt follows a rewind. */
export function repeatsInvocation({ context, event }: GuardArgs<"invocation">): boolean {
  if (event.position === null || context.position === null) return false;
  return event.position <= context.position && event.transcript !== "ends_with_prompt";
}

/** The count of invocations restarts for a wake-up too, so with no prompt to read only a missing transcript opens a turn. */
export function opensTurn({ context, event }: GuardArgs<"invocation">): boolean {
  return context.turn === null || event.first && event.transcript === "missing";
}

/** The prompt opened its turn when it was read; this is that turn starting to run. */
export function answersPrompt({ context, event }: GuardArgs<"invocation">): boolean {
  const repeated = event.position !== null && event.position === context.position && !!context.turn?.stopped;
  return event.transcript === "ends_with_prompt" && !repeated;
}

/** A first invocation with no fresh prompt behind it was caused by a report. */
export function isWakeUp({ event }: GuardArgs<"invocation">): boolean {
  return event.first && event.transcript === "other";
}

/** An agent that goes on after a stop was told to by another hook. */
export function continuesAfterStop({ event }: GuardArgs<"invocation">): boolean {
  return !event.first;
}

/** Without ids, a stop is told from the next turn's by its prompt, or by that turn having had no answer to stop after. */
export function stopsPreviousTurn({ context: { turn, previousTurn }, event }: GuardArgs<"stop">): boolean {
  if (!turn || !previousTurn || event.key !== null) return false;
  if (event.digest !== null && turn.digest !== previousTurn.digest) return event.digest === previousTurn.digest;
  return !event.answered && !event.failed && !previousTurn.stopped;
}

/** Taken as a second stop, a mere sign that the agent is at rest would claim what the person has changed since. */
export function onlyConfirmsRest({ event }: GuardArgs<"stop">): boolean {
  return !!event.ifRunning;
}

/** A turn that dies gets no hook, so a sign may end it, but not one that was left by another turn. */
export function isSignOfOtherTurn({ context: { turn }, event }: GuardArgs<"stop">): boolean {
  return !!event.ifRunning && event.key !== null && event.knownTurn !== turn?.number;
}

/** Some agents report an end whenever they fall silent, and come back when a subagent reports. */
export function onlyWaits({ event }: GuardArgs<"end">): boolean {
  return !!event.tentative;
}

/** The agent knows best what is live. Where it cannot say, or says only "something", our own record decides. */
export function leavesWorkRunning({ event }: GuardArgs<"stop">): boolean {
  if (event.live === "unsaid") return event.subagents.running > 0;
  if (event.live === "something") return !allReported(event.subagents, event.at);
  return event.live === "commands";
}

/** A paused stop that is delivered again must not reopen the turn that has since closed. */
export function pausesClosedTurn(args: GuardArgs<"stop">): boolean {
  return leavesWorkRunning(args) && (args.event.subagents.running > 0 || !args.context.turn?.stopped);
}

/** The last subagent's stop can come after the paused parent's, and then the parent gets no other. */
export function subagentsAreDone({ event }: GuardArgs<"review">): boolean {
  return allReported(event.subagents, event.at);
}

/** Long after the last subagent finished, a pause is for something else, such as a background command. */
function allReported({ running, unreadReports, lastFinishAt }: Subagents, now: number): boolean {
  return running === 0 && unreadReports === 0 && lastFinishAt !== null && now - lastFinishAt <= MINUTE;
}

/** No hook tells of a crash. A process that cannot be looked up, as in another container, gets a day of silence. */
export function processIsGone({ event }: GuardArgs<"review">): boolean {
  return event.process === "gone" || event.process === "unknown" && event.silentMs > DAY;
}

/** A killed subagent gets no stop and shares its parent's process, so only its silence shows it. */
export function isStuck({ event }: GuardArgs<"review">): boolean {
  return event.isTask && event.silentMs >= HOUR && event.subagents.running === 0;
}

/** A resumed session's history is read when it launches, and its last turn is not under way. */
export function turnIsHistory({ context }: GuardArgs<"launch">): boolean {
  return context.turn?.announced === false;
}
