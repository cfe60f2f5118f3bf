/** What an adapter can report about a session. It reports what it saw; the machine's guards decide what that means. */
import type { Call } from "../../machines/usage.ts";

/** A session or a subagent, as the agent names it. */
export interface Thread {
  id: string;
  /** Where the agent's reader finds it; null where this hook does not say. */
  transcript: string | null;
}

/** Where a subagent came from. */
export interface Origin {
  parent: Thread;
  type?: string | null;
  description?: string | null;
  /** The key of the tool call that spawned it. */
  spawnKey?: string | null;
  /**
   * A hash of its instruction, for agents whose parent and subagent use different ids for it. The parent's side has a
   * `spawnKey` too; a thread without one is the task that was given the same instruction.
   */
  brief?: number;
}

/** A file that an edit tool changes. */
export interface Edit {
  /** Absolute, or relative to the session's folder. */
  path: string;
  /** Hashes of lines that the tool wrote (see `writtenLines`), which identify an edit known only from the transcript. */
  wrote?: number[];
}

export interface Tool {
  /** The same at the tool's start and end, in hooks and in the transcript. Null where the agent gives no id. */
  key: string | null;
  edits?: Edit[];
  /** Set for a shell command. `skipsGitHooks` is for agents that turn git's hooks off in their shells. */
  shell?: { command: string; background?: boolean; skipsGitHooks?: boolean };
}

export type Fact =
  & {
    /** The subagent that this is about, where that is not the thread of the hook or the transcript. With an empty id, its `brief` names it. */
    about?: Thread & Partial<Origin>;
    /** When it happened, for facts from a transcript. */
    at?: number;
  }
  & (
    | {
      kind: "call";
      call: Call;
      /**
       * Set for a copy of another thread's call. An `inherited` copy is never counted here; a `suspected` one counts
       * until the thread that made the call shows it.
       */
      copy?: "inherited" | "suspected";
      /** The tokens are a running total, and the key names the counter. Only its rise is counted. */
      running?: boolean;
      /** The agent's id for the turn, where a hook that may run late reports the call. */
      turnKey?: string | null;
      /** The call comes from a source that is ahead of the transcript, so it is of the current turn. */
      ahead?: boolean;
      /** The git branch at the time, where the transcript says. */
      branch?: string | null;
    }
    /** A transcript line worth keeping, as JSON. `id` tells it from the thread's other lines after a rewrite. */
    | { kind: "line"; id: string; text: string }
    | { kind: "launch" }
    /** A person's prompt. `key` is the agent's id for the turn; `lineKey` tells the line apart where it has none. */
    | { kind: "prompt"; key: string | null; lineKey?: string; text: string | null }
    /** The thread took in a report. From a hook this wakes it; `turnKey` is the id that its further hooks carry. */
    | { kind: "report"; key: string | null; from: string | null; turnKey?: string | null }
    /** The thread sent a report to another. */
    | { kind: "sent"; key: string; to: string }
    | { kind: "invocation"; first: boolean; position: number | null; prompt: string | null }
    /** A subagent was started or revived. */
    | { kind: "work" }
    | { kind: "tool_start"; tool: Tool; turnKey?: string | null }
    | { kind: "tool_end"; tool: Tool; failed: boolean }
    | {
      kind: "stop";
      turnKey?: string | null;
      prompt?: string | null;
      live: "nothing" | "something" | "commands" | "unsaid";
      /** The ids of the subagents that the agent lists as live, where it lists them. */
      liveTasks?: string[];
      /** The agent will pass this subagent's result to its parent as a report. */
      reports?: boolean;
      failed?: boolean;
      /** Only a sign that the agent is not running, such as a transcript's late note: it ends a turn that still is. */
      ifRunning?: boolean;
    }
    /** A `tentative` end is one that the agent also reports while it waits for subagents. */
    | { kind: "end"; subagentsSurvive?: boolean; tentative?: boolean }
    /** Another id by which the agent names this thread, as in the variables of its commands. */
    | { kind: "alias"; id: string }
    /** These subagents are over, whether or not they said so. */
    | { kind: "tasks_over"; ids: string[] | "all" }
    /** Nothing but what `about` says. */
    | { kind: "task" }
    /** The agent's own running total in dollars, counted from the time `since`. */
    | { kind: "cost"; usd: number; since: number | null }
    /** The session began as a copy of another. */
    | { kind: "fork"; of: string }
    /** Input that could not be read. The message holds none of its content. */
    | { kind: "fault"; message: string }
  );

export type FactOf<K extends Fact["kind"]> = Extract<Fact, { kind: K }>;

/** What a hook asks of the budget. Only hooks that can refuse carry one. */
export type Gate =
  /** Start `count` new subagents. */
  | { kind: "spawn"; key: string | null; count: number }
  /** Message a subagent, which sets it to work again. `target` is its id, where known. */
  | { kind: "revive"; key: string | null; target: string | null }
  /** Use a tool that a subagent needs to report back. */
  | { kind: "report" }
  /** Use any other tool. */
  | { kind: "tool"; key: string | null };

/** Everything that one hook says. It is plain JSON, so that it can be spooled. */
export interface Observation {
  thread: Thread;
  /** Set where the payload proves that the thread is a subagent. */
  origin?: Origin;
  /** The agent's working folder. */
  cwd: string;
  /** The model in use, for calls whose transcript lines name none. */
  model?: string | null;
  /** Identifies this delivery, for agents whose payloads have a timestamp but no ids. A repeat's facts are dropped. */
  deliveryKey?: string;
  facts: Fact[];
  gate?: Gate;
  /** The payload's fields that the adapter reads, without file contents or tool output. `export` replays it. */
  payload: unknown;
}
