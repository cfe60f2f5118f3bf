/** From a commit to the work behind it. Everything shown comes from the archive, so it needs no store. */
import {
  type Checkpoint,
  listCheckpoints,
  readArchive,
  readCheckpoints,
  readMetadata,
} from "../../adapters/checkpoints/archive.ts";
import {
  type CallEntry,
  CHECKPOINT_ID,
  type Metadata,
  refOf,
  type SessionEntry,
  transcriptPath,
} from "../../adapters/checkpoints/format.ts";
import { asCheckpoint } from "../../adapters/entire/checkpoint.ts";
import { ENTIRE_ID, entireCheckpointsIn } from "../../adapters/entire/format.ts";
import { listEntireCheckpoints } from "../../adapters/entire/refs.ts";
import { readEntireLines } from "../../adapters/entire/transcripts.ts";
import { readEntireTrees } from "../../adapters/entire/trees.ts";
import { Failure } from "../../adapters/failure.ts";
import { type Commit, readCommit } from "../../adapters/git/commits.ts";
import { lookUpCards } from "../../adapters/prices/look-up.ts";
import { readSettings } from "../../adapters/settings.ts";
import { findCommit } from "../../adapters/store/commits.ts";
import { isEnabled } from "../../adapters/store/paths.ts";
import { costOf, type RateCard } from "../../machines/cost.ts";
import { reported, sumUsage, type Usage, usageOfCall } from "../../machines/usage.ts";
import { linksOf } from "../commits/links.ts";
import { UNLINKED_REASONS, type UnlinkedReason } from "../commits/reasons.ts";
import type { Records } from "../records.ts";
import type { Task } from "../tasks.ts";

export interface CheckpointReport
  extends Pick<Metadata, "checkpoint_id" | "created_at" | "branch" | "commits" | "text"> {
  recorded_by: "turnbook" | "entire";
  files_touched: string[];
  token_usage: Usage | null;
  sessions: (Omit<SessionEntry, "folder" | "tasks"> & { tasks: Task[] })[];
}

export interface Explanation {
  /** Null where a checkpoint was asked for whose commits are unknown. */
  commit: string | null;
  subject: string | null;
  checkpoints: CheckpointReport[];
  /** Checkpoints that the commit names and this clone does not have. */
  missing_checkpoints: string[];
  /** Why there is no checkpoint to show. */
  reason: string | null;
}

/** A session's or a task's part of a checkpoint's conversation. */
export interface Transcript {
  agent: string;
  session_id: string;
  /** Null for the session's own lines. */
  task_id: string | null;
  /** In the agent's own format, one JSON text each, and not yet checked. */
  lines: string[];
}

/** Explains a revision, or a checkpoint by its id. */
export async function explain(records: Records, target: string): Promise<Explanation> {
  // Entire's shorter ids look like abbreviated commits.
  const [checkpoint] = ENTIRE_ID.test(target) ? (await checkpointReports(records, [target])).values() : [];
  if (!checkpoint && CHECKPOINT_ID.test(target)) throw new Failure(`no checkpoint ${target} in this clone`);
  if (checkpoint) {
    return {
      commit: checkpoint.commits[0] ?? null,
      subject: null,
      checkpoints: [checkpoint],
      missing_checkpoints: [],
      reason: null,
    };
  }
  const commit = readCommit(records.repository, target);
  const ids = checkpointIdsOf(records, commit);
  const found = await checkpointReports(records, ids);
  const missing = ids.filter((id) => !found.has(id));
  return {
    commit: commit.oid,
    subject: commit.message.split("\n", 1)[0]!,
    checkpoints: withoutRepeats([...found.values()]),
    missing_checkpoints: missing,
    reason: found.size > 0 ? null : whyUnlinked(records, commit, missing),
  };
}

/** Leaves out each of Entire's checkpoints whose sessions are all in one of ours among these. */
export function withoutRepeats(reports: CheckpointReport[]): CheckpointReport[] {
  const ours = sessionIdsOf(reports.filter(({ recorded_by }) => recorded_by === "turnbook"));
  return reports.filter(({ recorded_by, sessions }) =>
    recorded_by === "turnbook" || sessions.length === 0 || sessions.some(({ session_id }) => !ours.has(session_id))
  );
}

function sessionIdsOf(checkpoints: Pick<CheckpointReport, "sessions">[]): Set<string> {
  return new Set(checkpoints.flatMap(({ sessions }) => sessions.map(({ session_id }) => session_id)));
}

/** The checkpoints that a commit belongs to, by its trailers or by the record: ours oldest first, then Entire's. */
export function checkpointIdsOf({ recorder }: Records, commit: Commit): string[] {
  return [...new Set([...linksOf(recorder?.store, commit), ...entireCheckpointsIn(commit.message)])];
}

/**
 * These checkpoints by id, at today's prices. Those that this clone lacks are left out. A session that both tools
 * recorded among them has its usage in ours alone, so that the reports can be added up.
 */
export async function checkpointReports(
  { paths, repository }: Records,
  ids: string[],
): Promise<Map<string, CheckpointReport>> {
  const ours = readCheckpoints(paths, ids.filter((id) => CHECKPOINT_ID.test(id)));
  const counted = sessionIdsOf(Array.from(ours.values(), ({ metadata }) => metadata));
  const checkpoints = new Map(ours);
  for (const tree of readEntireTrees(repository, ids.filter((id) => !ours.has(id)))) {
    checkpoints.set(tree.id, asCheckpoint(tree, counted));
  }
  const models = new Set([...checkpoints.values()].flatMap(({ calls }) => calls.flatMap(({ model }) => model ?? [])));
  let cards = new Map<string, RateCard | null>();
  try {
    cards = await lookUpCards([...models], readSettings(paths, repository.root).prices);
  } catch (error) {
    // With broken settings, which `status` names, the recorded costs are the best there is.
    if (!(error instanceof Failure)) throw error;
  }
  return new Map(
    Array.from(
      checkpoints,
      ([id, checkpoint]) => [id, { ...reportOf(checkpoint, cards), recorded_by: ours.has(id) ? "turnbook" : "entire" }],
    ),
  );
}

/** The ids of every checkpoint in this clone, whichever tool recorded it. */
export function allCheckpointIds({ paths, repository }: Records): string[] {
  return [...new Set([...listEntireCheckpoints(repository), ...listCheckpoints(paths)])];
}

/** The lines that these checkpoints hold, by id: each session's, then its tasks'. Missing checkpoints are left out. */
export function checkpointTranscripts({ paths, repository }: Records, ids: string[]): Map<string, Transcript[]> {
  const ours = readMetadata(paths, ids.filter((id) => CHECKPOINT_ID.test(id)));
  const threads = Array.from(ours).flatMap(([id, metadata]) =>
    metadata.sessions.flatMap(({ agent, session_id, folder, tasks }) =>
      [{ task_id: null, folder }, ...tasks].map((owner) => ({
        id,
        name: `${refOf(id)}:${transcriptPath(owner)}`,
        thread: { agent, session_id, task_id: owner.task_id },
      }))
    )
  );
  const texts = readArchive(paths, threads.map(({ name }) => name));
  const found = new Map<string, Transcript[]>();
  threads.forEach(({ id, thread }, index) => {
    const lines = texts[index]?.toString().split("\n").filter(Boolean) ?? [];
    found.set(id, [...found.get(id) ?? [], { ...thread, lines }]);
  });
  const theirs = readEntireTrees(repository, ids.filter((id) => !ours.has(id)));
  const parts = readEntireLines(repository, theirs.flatMap(({ sessions }) => sessions)).values();
  for (const { id, sessions } of theirs) {
    found.set(id, sessions.map(({ session_id }) => ({ session_id, task_id: null, ...parts.next().value! })));
  }
  return found;
}

function reportOf(
  { metadata, calls }: Checkpoint,
  cards: Map<string, RateCard | null>,
): Omit<CheckpointReport, "recorded_by"> {
  // The author may have had a price that this clone lacks.
  const cost = (call: CallEntry) => {
    const card = cards.get(call.model ?? "");
    return card ? costOf(card, call) : call.cost;
  };
  const usageOf = (own: CallEntry[] | undefined, recorded: Usage | null) =>
    own?.length ? reported(sumUsage(own.map((call) => usageOfCall(call, cost(call))))) : recorded;
  const byOwner = Map.groupBy(calls, ({ agent, owner }) => `${agent}:${owner}`);
  const { checkpoint_id, created_at, branch, commits, text, files_touched } = metadata;
  return {
    checkpoint_id,
    created_at,
    branch,
    commits,
    text,
    files_touched,
    token_usage: usageOf(calls, metadata.token_usage),
    sessions: metadata.sessions.map(({ folder: _, ...session }) => ({
      ...session,
      token_usage: usageOf(byOwner.get(`${session.agent}:${session.session_id}`), session.token_usage),
      tasks: session.tasks.map(({ folder: _, ...task }) => ({
        ...task,
        token_usage: usageOf(byOwner.get(`${session.agent}:${task.task_id}`), task.token_usage),
      })),
    })),
  };
}

function whyUnlinked({ recorder, paths }: Records, commit: Commit, missing: string[]): string {
  if (missing.length > 0 && missing.every((id) => entireCheckpointsIn(commit.message).includes(id))) {
    return `It names Entire's checkpoint ${missing.join(", ")}, which was not fetched or never pushed.`;
  }
  if (missing.length > 0) {
    return `It names ${
      missing.join(", ")
    }, which this clone does not have; \`turnbook sync\` fetches shared checkpoints.`;
  }
  const recorded = recorder && findCommit(recorder.store, commit.oid)?.reason;
  if (recorded) return UNLINKED_REASONS[recorded as UnlinkedReason];
  if (commit.parents.length > 1) return UNLINKED_REASONS.replayed;
  return isEnabled(paths)
    ? UNLINKED_REASONS.unseen
    : "Turnbook is not enabled in this clone; `turnbook enable` starts recording.";
}
