import type { Agent, Cursor } from "./agent.ts";
import type { Thread } from "./facts.ts";

const PEEK = { callsOnly: true, peek: true };
const ignore = () => {};

/** Whether a transcript has changed since `cursor`. For most agents that costs one `stat`. */
export function hasGained(agent: Agent, thread: Thread & { transcript: string }, cursor: Cursor | null): boolean {
  return agent.read(thread, cursor, ignore, PEEK) !== cursor;
}
