import type * as guards from "../../machines/session/guards.ts";

/** What it means when each guard says yes. The page shows a guard that has no sentence by its name alone. */
export const GUARD_SENTENCES: Partial<Record<keyof typeof guards, string>> & Record<string, string | undefined> = {
  belongsToEarlierTurn: "The event belongs to an earlier turn.",
  alreadyOpenedTurn: "This prompt has already opened the current turn.",
  announcesTurn: "This is the hook for a prompt that the transcript showed first.",
  precedesCurrentTurn: "This prompt was given before the current turn, and its hook went missing.",
  predatesLastStop: "This prompt reached the transcript only after its turn had stopped.",
  hasNoTurn: "The session has had no turn yet.",
  namesNewTurn: "The event is of a turn that was not seen before.",
  repeatsInvocation: "This model invocation was already seen.",
  opensTurn: "This invocation opens a turn that has no prompt to read.",
  answersPrompt: "This invocation answers the prompt that ends the transcript.",
  isWakeUp: "The agent runs again with no new prompt, so a report woke it.",
  continuesAfterStop: "Another hook told the agent to go on after it stopped.",
  stopsPreviousTurn: "This is the previous turn's stop, arriving late.",
  onlyConfirmsRest: "This only says that the agent is at rest, which was known.",
  isSignOfOtherTurn: "This sign of rest was left by another turn.",
  onlyWaits: "The agent has only fallen silent, and comes back when a subagent reports.",
  leavesWorkRunning: "Subagents or background commands are still running.",
  pausesClosedTurn: "The turn had closed, but its work is still running.",
  subagentsAreDone: "Every subagent has finished and no report is unread.",
  processIsGone: "The agent's process is gone.",
  isStuck: "This subagent has been silent for an hour.",
  turnIsHistory: "The open turn is only the history of a resumed session.",
};
