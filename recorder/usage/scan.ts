/** Reads the calls in an agent's logs into an index, through the reader that its hooks use. */
import { statSync } from "node:fs";
import type { Agent, AgentHistory, Log } from "../../adapters/agents/agent.ts";
import type { Thread } from "../../adapters/agents/facts.ts";
import { type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { hasGained } from "../../adapters/agents/peek.ts";
import { messageOf } from "../../adapters/failure.ts";
import { CallTable } from "../../adapters/usage-index/call-table.ts";
import type { LogIndex, LogPosition } from "../../adapters/usage-index/log-index.ts";
import { riseOf } from "../../machines/running-total.ts";

/** A log to read on in. */
export interface Job extends Log, LogPosition {
  /** About how many bytes are new. */
  unread: number;
}

/** The parts of an agent's adapter that reading its logs takes. */
export interface Source {
  agent: Agent;
  history: AgentHistory;
}

export async function sourceOf(name: AgentName): Promise<Source> {
  return { agent: (await AGENTS[name].agent()).agent, history: (await AGENTS[name].history()).history };
}

export interface Listener {
  /** Called after each log. */
  progress?(job: Job): void;
  warn(message: string): void;
}

const COPY_RANK = { inherited: 0, suspected: 1 };

/** How a log is known in an index. Some agents keep many threads in one file. */
function logName({ id, transcript }: Thread): string {
  return transcript?.includes(id) ? transcript : `${transcript}#${id}`;
}

/** The logs that have changed since the index last read them. */
export function jobsFor(agent: Agent, logs: Log[], index: LogIndex): Job[] {
  const jobs: Job[] = [];
  for (const log of logs) {
    const { size: sizeBefore = 0, cursor = null, lastRise } = index.logs[logName(log)] ?? {};
    let size = sizeBefore;
    try {
      if (cursor !== null && !hasGained(agent, log, cursor)) continue;
      size = statSync(log.transcript, { throwIfNoEntry: false })?.size ?? 0;
    } catch {
      // Reading it meets the same fault, and reports it.
    }
    const { id, transcript, sessionId } = log;
    jobs.push({ id, transcript, sessionId, size, cursor, lastRise, unread: Math.abs(size - sizeBefore) });
  }
  return jobs;
}

/** Adds what the logs have gained to the index. False when none had gained anything. */
export function scanLogs(source: Source, jobs: Job[], index: LogIndex, listener: Listener): boolean {
  let changed = false;
  for (const job of jobs) {
    try {
      const read = scanLog(source, job, index.calls, listener);
      if (read.cursor !== job.cursor) index.logs[logName(job)] = read;
      changed ||= read.cursor !== job.cursor;
    } catch (error) {
      listener.warn(`left out ${job.transcript}: ${messageOf(error)}`);
    }
    listener.progress?.(job);
  }
  return changed;
}

function scanLog(source: Source, job: Job, calls: CallTable, { warn }: Listener): LogPosition {
  let { lastRise } = job;
  let session: string | undefined;
  let faults = 0;
  // A call often has several lines in a row, and hashing its key is the dearest part of adding it.
  let last = { key: "", id: 0 };
  const cursor = source.agent.read(job, job.cursor, (fact) => {
    if (fact.kind === "fault" && faults++ === 0) warn(fact.message);
    if (fact.kind !== "call") return;
    const call = fact.running ? riseOf(fact.call, lastRise) : fact.call;
    if (!call) return;
    const { key, model, at, tokens, estimated, apiCalls } = call;
    if (fact.running) lastRise = { key, at };
    session ??= rootOf(source, job);
    if (key !== last.key) last = { key, id: CallTable.idOf(key) };
    const owner = fact.about?.id ?? job.id;
    const task = owner === session ? null : owner;
    // A subagent's log may repeat its parent's calls.
    const rank = fact.copy ? COPY_RANK[fact.copy] : task ? 2 : 3;
    const branch = fact.branch ?? null;
    calls.add({
      id: last.id,
      rank,
      at,
      session,
      task,
      branch,
      model,
      estimated,
      apiCalls,
      cost: undefined,
      tokens,
    });
  }, { callsOnly: true });
  return { size: job.size, cursor, lastRise };
}

/** Where a log's place does not show its top-level session, the agent's files may. */
function rootOf({ agent, history }: Source, job: Job): string {
  const session = job.sessionId ?? history.sessionOf?.(job) ?? job.id;
  if (session !== job.id) return session;
  const seen = new Set<string>();
  let thread: Thread = job;
  while (thread.transcript !== null && !seen.has(thread.id)) {
    seen.add(thread.id);
    thread = agent.origin?.({ id: thread.id, transcript: thread.transcript })?.parent ?? thread;
  }
  return thread.id;
}
