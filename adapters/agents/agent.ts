/** The three parts of an agent's adapter. Each is loaded on its own, so that a hook loads only the first. */
import type { Call } from "../../machines/usage.ts";
import type { Repository } from "../git/repository.ts";
import type { ConfigFile } from "../install/config-file.ts";
import type { Edit } from "../install/reversible-edit.ts";
import type { Fact, Observation, Origin, Thread } from "./facts.ts";

/** A read position: JSON that only the reader which made it understands. */
export type Cursor = unknown;

export interface ReadOptions {
  /** Only `call` facts are wanted, so other lines need not be parsed. They still move the position. */
  callsOnly?: boolean;
  /** All that is wanted is whether there is anything new. The position that comes back is not one to read on from. */
  peek?: boolean;
  /** Calls that the agent has yet to write to its transcript can wait, so no other source need be opened for them. */
  transcriptOnly?: boolean;
}

/** Emits the facts that a transcript gained since `cursor`, and gives the new position: the same object if none. */
export type Reader = (
  thread: Thread & { transcript: string },
  cursor: Cursor | null,
  emit: (fact: Fact) => void,
  options?: ReadOptions,
) => Cursor | null;

/** `agent.ts`: what hooks and commits need. */
export interface Agent {
  /** Reads a hook's payload. Null means nothing to record; input that is not this agent's throws a `Failure`. */
  observe(event: string, payload: unknown): Observation | null;
  read: Reader;
  /**
   * Emits the calls that a sampled feed gained, for transcripts without token figures. They stand in for the thread's
   * unknown calls, and give way to a transcript that has figures.
   */
  readSamples?(id: string, cursor: Cursor | null, emit: (call: Call) => void): Cursor | null;
  /** The key of a turn's row in the ledger, for agents that tell tokens only when a turn stops. */
  turnCallKey?(id: string, turnKey: string): string;
  /** Whether the transcript, read up to `cursor`, ends with a prompt. For agents that report invocations. */
  endsWithPrompt?(cursor: Cursor): boolean;
  /** The threads that the agent's files suggest are this one's subagents. Each is checked with `origin`. */
  subagents?(thread: Thread & { transcript: string }, cursor: Cursor | null): Thread[];
  /**
   * What the agent's files prove about where a thread came from: null for a top-level session, undefined while they
   * prove nothing. It is asked again until the answer is null, or an origin that is not `provisional`.
   */
  origin?(thread: Thread & { transcript: string }): Origin & { provisional?: boolean } | null | undefined;
  /** What the hook prints to refuse a tool call. With `halt`, it also ends the subagent where the agent allows that. */
  refusal(message: string, options: { event: string; halt: boolean }): string;
  /** False where the agent gives no token figures for subagents. */
  reportsSubagentUsage: boolean;
}

/** A `doctor` result. */
export interface Finding {
  level: "ok" | "warning" | "problem";
  message: string;
}

/** A place in an agent's global settings that holds one command. */
export interface Slot {
  /** As the agent calls it. `enable --no-<name>` skips it. */
  name: string;
  /** What it is used for, as the end of a sentence. */
  purpose: string;
  edit(): Edit;
}

/** `setup.ts`: what `enable`, `disable` and `doctor` need. */
export interface AgentSetup {
  /** The agent's programs on PATH, and its folders in the repository and under HOME; any one shows that it is in use. */
  signs(): { programs: string[]; repositoryFolders: string[]; userFolders: string[] };
  /** The files that hold the hooks in a repository. Personal ones are also kept out of `git status`. */
  repositoryConfigs(repository: Repository): (ConfigFile & { personal?: boolean })[];
  /** The files that hold the hooks at the agent's user level. */
  userConfigs(): ConfigFile[];
  /** Commands that go into the agent's global settings, where every repository shares them. */
  slots?: Slot[];
  /** What else must be true for the agent to run the hooks, such as trust. */
  check?(repository: Repository): Finding[];
}

/** One entry of a readable conversation. */
export interface Message {
  role: "user" | "assistant" | "tool_call" | "tool_result" | "system";
  text: string;
  at: number | null;
}

/** A session's or a subagent's kept lines. They come from a checkpoint, so they may be anything. */
export interface KeptThread {
  /** Safe as a file name. */
  id: string;
  /** Each parsed as JSON. */
  lines: unknown[];
}

export interface KeptSession extends KeptThread {
  tasks: (KeptThread & { parentId: string; type: string | null; description: string | null })[];
}

/** What lets an agent go on with a session. */
export interface Restoration {
  /** The agent's own folder, which holds all the files. */
  folder: string;
  /** The session's transcript first. `thread` is the id of the session or subagent whose transcript a file is. */
  files: { path: string; content: string; thread?: string }[];
  command: string[];
}

/** A transcript on this machine. */
export interface Log extends Thread {
  transcript: string;
  /** The id of its top-level session, where its place shows that. */
  sessionId?: string;
}

/** `history.ts`: what reports need. */
export interface AgentHistory {
  /** The files from which the agent, started in `root`, continues this session. Absent where that cannot be done. */
  resume?(session: KeptSession, root: string): Restoration;
  /** The conversation in a thread's kept lines, each already parsed as JSON. */
  messages(lines: unknown[]): Message[];
  /** The key of the call that a kept line tells of, for agents whose transcripts repeat other sessions' calls. */
  callKey?(line: unknown): string | null;
  /** The variables that move the agent's logs. Logs from different places are never reported together. */
  logVariables?: string[];
  /** Every transcript that the agent keeps on this machine. */
  logs(): Log[] | Promise<Log[]>;
  /** The top-level session of a log whose place does not show it. It opens the log, which a listing has no time for. */
  sessionOf?(log: Log): string | undefined;
}

/** A thread as the store knows it at some moment. */
export interface RecordedThread extends Thread {
  transcript: string;
  origin: Origin & { isNested: boolean } | null;
  /** Its calls so far, oldest first. */
  calls(): Call[];
}

/**
 * `side-files.ts`: what `export` needs from an agent whose reader looks at more than the transcript. It gives those
 * other files as JSON by path, made from the records because the agent may have deleted its own.
 */
export type SideFiles = (thread: RecordedThread) => Record<string, object>;
