/** What the session machine remembers, and what it can be told. Time and liveness arrive as event data. */

export type SessionState = "idle" | "active" | "awaiting_subagents" | "wake_up" | "ended";

/** The states in which a turn is open. */
export const IN_TURN: readonly SessionState[] = ["active", "awaiting_subagents", "wake_up"];

export interface Turn {
  /** Counts from 1. */
  number: number;
  /** The agent's own id for the turn, where it has one. */
  key: string | null;
  /** A hash of the prompt. */
  digest: number | null;
  startedAt: number;
  /** A hook has told of the turn. Otherwise only the transcript has. */
  announced: boolean;
  /** The agent has stopped in this turn at least once. */
  stopped: boolean;
}

export interface SessionContext {
  turnCount: number;
  turn: Turn | null;
  previousTurn: Turn | null;
  /** How long the conversation was at the latest model invocation. */
  position: number | null;
  /** When the latest turn closed. */
  finishedAt: number | null;
  /** The latest turn was cut off instead of stopping. */
  lost: boolean;
}

/** How a hook or a transcript line names its turn. */
export interface TurnReference {
  key: string | null;
  /** The recorded turn that has this key or this prompt, if any. */
  knownTurn: number | null;
}

/** A session's direct subagents. */
export interface Subagents {
  running: number;
  lastFinishAt: number | null;
  /** Reports that subagents sent and the session has not taken in yet. */
  unreadReports: number;
}

export type Liveness = "alive" | "gone" | "unknown";

export type SessionEvent =
  & { at: number }
  & (
    /** Any hook arrived. */
    | { type: "contact" }
    /** The agent's process took up the session, new or resumed. */
    | { type: "launch" }
    | TurnReference & {
      type: "prompt";
      source: "hook" | "transcript";
      digest: number | null;
      /** The current turn has a model call. */
      answered: boolean;
    }
    /** A subagent or a background task reported, and the agent runs again. */
    | TurnReference & { type: "report" }
    /** The agent is about to call its model. */
    | {
      type: "invocation";
      first: boolean;
      position: number | null;
      digest: number | null;
      transcript: "missing" | "ends_with_prompt" | "other";
    }
    /** The agent is at work: it starts a tool, or it is a subagent that was started. */
    | TurnReference & { type: "work" }
    | TurnReference & {
      type: "stop";
      digest: number | null;
      answered: boolean;
      /** What the agent says is still live. `something` leaves open whether that is a subagent or a command. */
      live: "nothing" | "something" | "commands" | "unsaid";
      /** The agent was interrupted or failed. */
      failed: boolean;
      /** Only a sign that the agent is not running. The stop itself may be long past, and known. */
      ifRunning?: boolean;
      subagents: Subagents;
    }
    /** A descendant started or woke. */
    | { type: "task_started" }
    /** Somebody looks at the session without its having said anything. */
    | { type: "review"; process: Liveness; isTask: boolean; silentMs: number; subagents: Subagents }
    /** The agent left the session. Its subagents may outlive that, as they do when the conversation is cleared. */
    | {
      type: "end";
      subagentsSurvive: boolean;
      /** The agent says the same when it only has nothing to do until a subagent reports. */
      tentative?: boolean;
    }
  );

export type EventOf<T extends SessionEvent["type"]> = Extract<SessionEvent, { type: T }>;

/** What the machine asks its caller to do. */
export type Effect =
  /** Record a new turn. */
  | { type: "recordTurn"; turn: number }
  /** The open turn runs again, so whatever its close decided no longer applies to new calls. */
  | { type: "resumeTurn"; turn: number }
  /** Settle the turn's files and calls. */
  | { type: "closeTurn"; turn: number; how: "stopped" | "cut_off" | "again" }
  | { type: "wakeAncestors" }
  | { type: "reviewParent" }
  | { type: "endSubagents" };

export const INITIAL_CONTEXT: SessionContext = {
  turnCount: 0,
  turn: null,
  previousTurn: null,
  position: null,
  finishedAt: null,
  lost: false,
};
