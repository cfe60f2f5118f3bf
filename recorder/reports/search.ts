/** Finds text in what people asked and agents replied, across all checkpoints. */
import { Failure } from "../../adapters/failure.ts";
import { listCommits } from "../../adapters/git/commits.ts";
import type { Records } from "../records.ts";
import { checkpointConversations, type Conversation } from "./conversations.ts";
import { allCheckpointIds, checkpointIdsOf, type CheckpointReport, withoutRepeats } from "./explain.ts";
import { readableReports } from "./readable.ts";

/** A prompt or reply that holds the text. */
export interface Match {
  checkpoint_id: string;
  /** Null where no branch, tag or HEAD leads to a commit of the checkpoint. */
  commit: string | null;
  subject: string | null;
  agent: string;
  session_id: string;
  task_id: string | null;
  role: "user" | "assistant";
  at: string | null;
  /** The first occurrence as it was written, with what surrounds it. */
  snippet: { before: string; match: string; after: string };
}

export interface SearchResult {
  /** Newest checkpoint first. */
  matches: Match[];
  /** What could not be searched. */
  problems: string[];
}

/** How many checkpoints' transcripts are in memory at once. */
const BATCH = 100;
const CONTEXT_CHARACTERS = 60;

/** The prompts and replies that hold `text`, taken literally and in any case. */
export async function search(records: Records, text: string): Promise<SearchResult> {
  if (!text.trim()) throw new Failure("give the text to search for", 2);
  const pattern = new RegExp(text.normalize().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const { reports, unreadable } = await readableReports(records, allCheckpointIds(records));
  const checkpoints = withoutRepeats([...reports.values()]).reverse().sort((a, b) =>
    Date.parse(b.created_at) - Date.parse(a.created_at)
  );
  const problems = new Set(unreadable.values());
  const matches: Match[] = [];
  for (let start = 0; start < checkpoints.length; start += BATCH) {
    const batch = checkpoints.slice(start, start + BATCH);
    const conversations = await checkpointConversations(records, batch.map(({ checkpoint_id }) => checkpoint_id));
    for (const checkpoint of batch) {
      for (const conversation of conversations.get(checkpoint.checkpoint_id) ?? []) {
        if (!conversation.messages) {
          problems.add(`the replies of the unknown agent ${conversation.agent} were not searched`);
        }
        matches.push(...matchesIn(checkpoint, conversation, pattern));
      }
    }
  }
  return { matches: withCommits(records, matches), problems: [...problems] };
}

function matchesIn(
  { checkpoint_id, sessions }: CheckpointReport,
  conversation: Conversation,
  pattern: RegExp,
): Match[] {
  const { agent, session_id, task_id, messages } = conversation;
  const matching = ({ role, text, at }: { role: string; text: string; at: number | null }): Match[] => {
    if (role !== "user" && role !== "assistant") return [];
    const snippet = snippetOf(text.normalize(), pattern);
    if (!snippet) return [];
    const time = at === null ? null : new Date(at).toJSON();
    return [{ checkpoint_id, commit: null, subject: null, agent, session_id, task_id, role, at: time, snippet }];
  };
  // When work is split over commits, the later ones have the prompt and none of the transcript.
  const prompts = task_id === null ? sessions.find((session) => session.session_id === session_id)?.prompts ?? [] : [];
  const untold = prompts.filter((prompt) =>
    pattern.test(prompt.normalize()) &&
    !messages?.some(({ role, text }) => role === "user" && text.includes(prompt.trim()))
  );
  return [...untold.map((text) => ({ role: "user", text, at: null })), ...messages ?? []].flatMap(matching);
}

function snippetOf(text: string, pattern: RegExp): Match["snippet"] | null {
  const found = pattern.exec(text);
  if (!found) return null;
  const end = found.index + found[0].length;
  const [from, to] = [Math.max(0, found.index - CONTEXT_CHARACTERS), end + CONTEXT_CHARACTERS];
  // A cut may fall inside a surrogate pair.
  return {
    before: (from > 0 ? "…" : "") + text.slice(from, found.index).replace(/^\p{Cs}/u, ""),
    match: found[0],
    after: text.slice(end, to).replace(/\p{Cs}$/u, "") + (to < text.length ? "…" : ""),
  };
}

/** A checkpoint's own list of commits is not enough: a forge's rebase or squash makes commits that it never heard of. */
function withCommits(records: Records, matches: Match[]): Match[] {
  const wanted = new Set(matches.map(({ checkpoint_id }) => checkpoint_id));
  const found = new Map<string, Pick<Match, "commit" | "subject">>();
  for (const scope of [["HEAD"], ["--branches", "--tags", "--remotes"]]) {
    if (wanted.size === 0) break;
    for (const commit of listCommits(records.repository, [], ["--ignore-missing", ...scope])) {
      for (const id of checkpointIdsOf(records, commit)) {
        if (wanted.delete(id)) found.set(id, { commit: commit.oid, subject: commit.message.split("\n", 1)[0]! });
      }
    }
  }
  return matches.map((match) => ({ ...match, ...found.get(match.checkpoint_id) }));
}
