/** Journal entries in words. */
import type { SessionEvent } from "../../../machines/session/events.ts";
import { GUARD_SENTENCES } from "../guard-sentences.ts";
import type { Entry } from "../view.ts";
import type { StepEntry } from "./model.ts";

const EVENTS: Partial<Record<SessionEvent["type"], string>> = {
  contact: "A hook reopened the session",
  launch: "The agent took up the session",
  prompt: "A prompt arrived",
  report: "A report came in",
  invocation: "The agent called its model",
  work: "The agent went to work",
  stop: "The agent stopped",
  task_started: "A subagent started or woke",
  review: "Turnbook checked on the session",
  end: "The session was closed",
};

/** What happened, in a few words. */
export function headline(entry: Entry): string {
  switch (entry.kind) {
    case "hook":
      return `${entry.event} hook`;
    case "step":
      return EVENTS[entry.event.type] ?? entry.event.type;
    case "commit":
      return `Commit ${entry.commit.slice(0, 7)}`;
    case "refusal":
      return "The budget refused a tool call";
  }
}

/** Why a step changed nothing. */
export function whyIgnored({ ignored, asked, from, event }: StepEntry): string {
  if (ignored !== "unhandled") return GUARD_SENTENCES[ignored!] ?? `The guard ${ignored} said yes.`;
  return asked.length > 0 ? "No guard said yes." : `In ${from}, ${event.type} changes nothing.`;
}
