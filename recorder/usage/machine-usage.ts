/** The usage in every agent's logs on this machine, whether or not Turnbook was enabled where they were made. */
import { statSync } from "node:fs";
import { AGENT_NAMES, type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { messageOf } from "../../adapters/failure.ts";
import { tableStamp } from "../../adapters/prices/table.ts";
import type { Settings } from "../../adapters/settings.ts";
import { emptyIndex, indexFile, loadIndex, type LogIndex, saveIndex } from "../../adapters/usage-index/log-index.ts";
import { costOf, type RateCard } from "../../machines/cost.ts";
import { digest } from "../../machines/digest.ts";
import { usageOfCall } from "../../machines/usage.ts";
import type { UsageQuery } from "./grouping.ts";
import { Tally, type UsageReport } from "./report.ts";
import { type Job, logName, scanLogs } from "./scan.ts";

export interface Observer {
  /** Told how far the reading of an agent's logs has come, from 0 to 1. */
  progress(agent: AgentName, share: number): void;
  warn(message: string): void;
}

/** With fewer new bytes than this, starting a second process costs more than it saves. */
const SHARED_READ_BYTES = 32 << 20;

export async function machineUsage(
  query: UsageQuery,
  prices: Settings["prices"],
  observer: Observer,
): Promise<UsageReport> {
  const tally = new Tally(query);
  for (const agent of AGENT_NAMES) {
    const { calls } = await currentIndex(agent, prices, observer);
    for (let row = 0; row < calls.length; row++) {
      const call = calls.get(row);
      tally.add(agent, call, usageOfCall(call, call.cost ?? null));
    }
  }
  return tally.report();
}

async function currentIndex(agent: AgentName, prices: Settings["prices"], observer: Observer): Promise<LogIndex> {
  const { history } = await AGENTS[agent].history();
  const file = indexFile(agent, history.logVariables ?? []);
  const index = loadIndex(file, observer.warn) ?? emptyIndex();
  let jobs: Job[] = [];
  try {
    jobs = history.logs().map((log) => ({
      cursor: null,
      ...index.logs[logName(log)],
      ...log,
      size: statSync(log.transcript, { throwIfNoEntry: false })?.size ?? 0,
    }));
  } catch (error) {
    observer.warn(`cannot list the logs of ${AGENTS[agent].title}: ${messageOf(error)}`);
  }
  const hasGrown = jobs.length > 0 && await readLogs(agent, jobs, index, observer);
  const priceStamp = digest(tableStamp() + JSON.stringify(prices));
  if (!hasGrown && (index.calls.length === 0 || index.priceStamp === priceStamp)) return index;

  await priceIndex(index, prices, priceStamp);
  try {
    saveIndex(file, index);
  } catch (error) {
    observer.warn(`cannot save the usage index, so the next run reads these logs again: ${messageOf(error)}`);
  }
  return index;
}

/** Reads on in the logs, on two cores where there is much that is new. False when there was nothing. */
async function readLogs(name: AgentName, jobs: Job[], index: LogIndex, observer: Observer): Promise<boolean> {
  const unread = new Map(jobs.map((job) => [job, Math.abs(job.size - (index.logs[logName(job)]?.size ?? 0))]));
  const bytesOf = (jobs: Job[]) => jobs.reduce((sum, job) => sum + unread.get(job)!, 0);
  const [own, others] = bytesOf(jobs) < SHARED_READ_BYTES ? [jobs, []] : halves(unread);
  const elsewhere = others.length > 0 ? (await import("./scan-process.ts")).scanElsewhere(name, others) : null;
  const [{ agent }] = await Promise.all([AGENTS[name].agent(), elsewhere?.sent]);

  const total = bytesOf(own);
  let done = 0;
  const progress = (job: Job) => total > 0 && observer.progress(name, (done += unread.get(job)!) / total);
  const hasGrown = scanLogs(agent, own, index, { progress, warn: observer.warn });
  if (!elsewhere) return hasGrown;

  const theirs = await elsewhere.result;
  if (!theirs) return scanLogs(agent, others, index, { warn: observer.warn }) || hasGrown;
  Object.assign(index.logs, theirs.logs);
  for (let row = 0; row < theirs.calls.length; row++) index.calls.add(theirs.calls.get(row));
  return true;
}

function halves(unread: Map<Job, number>): [own: Job[], others: Job[]] {
  const shares: [Job[], Job[]] = [[], []];
  let lead = 0;
  for (const [job, bytes] of [...unread].sort((a, b) => b[1] - a[1])) {
    const isOwn = lead <= 0 || bytes === 0;
    shares[isOwn ? 0 : 1].push(job);
    lead += isOwn ? bytes : -bytes;
  }
  return shares;
}

/** Prices the new calls, or all of them when prices have changed. Each is priced alone, for long-context tiers. */
async function priceIndex(index: LogIndex, prices: Settings["prices"], stamp: number): Promise<void> {
  const { rateCard } = await import("../../adapters/prices/rate-card.ts");
  const cards = new Map<string | null, RateCard | null>([[null, null]]);
  for (let row = 0; row < index.calls.length; row++) {
    const call = index.calls.get(row);
    if (call.cost !== undefined && index.priceStamp === stamp) continue;
    if (!cards.has(call.model)) cards.set(call.model, rateCard(call.model!, prices));
    const card = cards.get(call.model);
    index.calls.setCost(row, card ? costOf(card, call) : null);
  }
  index.priceStamp = stamp;
}
