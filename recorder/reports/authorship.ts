/** Who changed a file in a checkpoint, under which prompt, and which lines their tool calls wrote. */
import type { Message } from "../../adapters/agents/agent.ts";
import { linesWritten } from "../../adapters/agents/written-text.ts";
import type { Conversation } from "./conversations.ts";
import type { CheckpointReport } from "./explain.ts";

type SessionPart = CheckpointReport["sessions"][number];

/** A session or a subagent at work on one prompt. */
export interface Source {
  checkpoint_id: string;
  agent: string;
  session_id: string;
  /** Null for the session's own work. */
  task_id: string | null;
  task_description: string | null;
  /** Null where no text was kept. */
  prompt: string | null;
}

/** One tool call's lines. It has several sources where the transcript does not settle its prompt. */
export interface Write {
  lines: Set<string>;
  at: number | null;
  sources: Source[];
}

export interface Authorship {
  /** Everything that may have changed the file, going by the checkpoint's metadata alone. */
  candidates: Source[];
  writes: Write[];
}

/** A checkpoint's share of one session. */
export interface Piece {
  session: SessionPart;
  conversations: Conversation[];
}

/**
 * A session's authorship of a file in a checkpoint. `pieces` ends with that checkpoint's; those before it are for work
 * that was split over commits, whose first takes the whole conversation.
 */
export function authorshipOf(checkpoint_id: string, pieces: Piece[], path: string): Authorship {
  const { session } = pieces.at(-1)!;
  const { agent, session_id } = session;
  const messagesOf = (task: string | null) =>
    pieces.flatMap(({ conversations }) => conversations.find(({ task_id }) => task_id === task)?.messages ?? []);
  const turns = turnsOf(messagesOf(null), pieces.flatMap(({ session }) => session.prompts));

  const authorship: Authorship = { candidates: [], writes: [] };
  for (const { task_id, task_description, prompts } of authorsOf(session, path)) {
    const sourcesOf = (prompts: (string | null)[]) =>
      (prompts.length > 0 ? prompts : [null])
        .map((prompt) => ({ checkpoint_id, agent, session_id, task_id, task_description, prompt }));
    authorship.candidates.push(...sourcesOf(prompts));
    const messages = messagesOf(task_id);
    messages.forEach(({ role, text, at }, index) => {
      const lines = role === "tool_call" && linesWritten(text, path);
      if (!lines || lines.size === 0) return;
      const behind = task_id === null ? ownPrompts(turns, index, prompts) : delegatedPrompts(turns, messages, index);
      authorship.writes.push({ lines, at, sources: sourcesOf(behind.length > 0 ? behind : prompts) });
    });
  }
  return authorship;
}

/** The session and those of its tasks that changed the file, each with the prompts under which it may have. */
function authorsOf({ session_id, tasks, prompts, changes }: SessionPart, path: string) {
  const own = { task_id: null, task_description: null, files_touched: [path] };
  return [own, ...tasks].flatMap(({ task_id, task_description, files_touched }) => {
    const made = changes?.filter((change) => change.path === path && change.owner === (task_id ?? session_id));
    // Entire's checkpoints list no changes. A session's files include its tasks', so it may have changed any itself.
    if (made ? made.length === 0 : !files_touched.includes(path)) return [];
    const last = Math.max(...made?.map(({ prompt }) => prompt ?? Infinity) ?? [Infinity]);
    return { task_id, task_description, prompts: prompts.slice(0, last + 1) };
  });
}

/** Something that the user said. `prompt` is null where that is no recorded prompt, as for a summary after compaction. */
interface Turn {
  index: number;
  at: number | null;
  prompt: string | null;
}

function turnsOf(messages: Message[], recorded: string[]): Turn[] {
  const longestFirst = recorded.filter((prompt) => prompt.trim()).sort((a, b) => b.length - a.length);
  return messages.flatMap(({ role, text, at }, index) =>
    role === "user" ? { index, at, prompt: longestFirst.find((prompt) => text.includes(prompt.trim())) ?? null } : []
  );
}

/** The prompt behind the session's own message: the one before it, or else any that does not come after it. */
function ownPrompts(turns: Turn[], index: number, prompts: string[]): string[] {
  const last = turns.findLast((turn) => turn.index < index)?.prompt;
  return last
    ? [last]
    : prompts.filter((prompt) => !turns.some((turn) => turn.index > index && turn.prompt === prompt));
}

/** The prompts in force when a subagent was given its instructions, or where none show, at any time up to its message. */
function delegatedPrompts(turns: Turn[], messages: Message[], index: number): string[] {
  const instructed = messages.slice(0, index).findLast(({ role }) => role === "user");
  const from = (instructed ?? messages[0]!).at ?? -Infinity;
  const to = (instructed ?? messages[index]!).at ?? Infinity;
  // Some agents give whole seconds, so a tie settles nothing.
  const possible = turns.filter(({ at }, turn) => (at ?? -Infinity) <= to && (turns[turn + 1]?.at ?? Infinity) >= from);
  return possible.every(({ prompt }) => prompt !== null) ? possible.map(({ prompt }) => prompt!) : [];
}
