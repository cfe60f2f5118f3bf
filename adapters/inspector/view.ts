/** What the page is told. It is plain JSON, the same from the server and inside an exported file. */
import type { Reason } from "../../machines/budget/refusals.ts";
import type { SessionState } from "../../machines/session/events.ts";
import type { Usage } from "../../machines/usage.ts";
import type { Message } from "../agents/agent.ts";
import type { JournalRow } from "../store/journal.ts";
import type { Chart } from "./chart-layout.ts";

/** A top-level session in the list. */
export interface SessionSummary {
  ref: number;
  id: string;
  /** The agent's name as people write it. */
  agent: string;
  state: SessionState;
  /** Its first prompt. */
  title: string | null;
  branch: string | null;
  lastAt: number;
  /** With its subagents'. */
  usage: Usage | null;
}

/** The shown session or one of its subagents. */
export interface Lane {
  ref: number;
  id: string;
  parent: number | null;
  type: string | null;
  description: string | null;
  state: SessionState;
  /** Its last turn was cut off. */
  lost: boolean;
  turns: number;
  model: string | null;
  files: string[];
  usage: Usage | null;
  /** How many transcript lines are kept, which tells when to ask for the transcript again. */
  lines: number;
}

/** A journal entry. `text` is a commit's subject, or the prompt of a step that is one. */
export type Entry = JournalRow & { text?: string };

/** A model call. Its cost and its tokens are null where they are unknown. */
export type Spend = [at: number, lane: number, cost: number | null, tokens: number | null];

export interface Cap {
  used: number;
  most: number;
}

/** The caps that the shown session's subagents share; null for one that is not set. */
export interface Limits {
  cost: Cap | null;
  tokens: Cap | null;
  spawns: Cap | null;
  /** Why another subagent would be refused now. */
  refusing: Reason | null;
}

export interface Heading {
  /** The repository's folder or the script's file. */
  name: string;
  /** The worktree's folder, which one-line summaries leave out of paths. */
  root: string;
  enabled: boolean;
  /** What went wrong: the store cannot be read, or the script failed. */
  problem: string | null;
  /** How many older sessions the list leaves out. */
  unlisted: number;
  /** The shown session's ref. */
  shown: number | null;
  limits: Limits | null;
}

/** Each list is oldest first, so that it changes at its end. */
export interface Lists {
  sessions: SessionSummary[];
  lanes: Lane[];
  entries: Entry[];
  calls: Spend[];
}

/** Everything on the page but transcripts. */
export interface View extends Lists {
  heading: Heading;
}

/** Sessions as they were at one moment, with each lane's transcript by its ref. */
export interface Snapshot {
  views: View[];
  transcripts: Record<number, Message[]>;
}

/** What is in the page when it loads. Without a snapshot it follows the server. */
export interface Boot {
  chart: Chart;
  snapshot: Snapshot | null;
}

/** The view before anything is known. */
export const EMPTY_VIEW: View = {
  heading: { name: "", root: "", enabled: true, problem: null, unlisted: 0, shown: null, limits: null },
  sessions: [],
  lanes: [],
  entries: [],
  calls: [],
};
