/** The usage in every agent's logs on this machine, whether or not Turnbook was enabled where they were made. */
import type { AgentHistory, Log } from "../../adapters/agents/agent.ts";
import { AGENT_NAMES, type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { messageOf } from "../../adapters/failure.ts";
import { lookUpCards } from "../../adapters/prices/look-up.ts";
import { tableStamp } from "../../adapters/prices/table.ts";
import type { Settings } from "../../adapters/settings.ts";
import {
  addIndex,
  emptyIndex,
  indexFile,
  loadIndex,
  type LogIndex,
  saveIndex,
} from "../../adapters/usage-index/log-index.ts";
import { slicesOf } from "../../adapters/usage-index/slices.ts";
import { costOf } from "../../machines/cost.ts";
import { digest } from "../../machines/digest.ts";
import type { UsageQuery } from "./grouping.ts";
import { Tally, type UsageReport } from "./report.ts";
import { type Job, jobsFor, scanLogs, sourceOf } from "./scan.ts";
import { sharesOf } from "./shares.ts";

export interface Observer {
  /** Told how far the reading of an agent's logs has come, from 0 to 1. */
  progress(agent: AgentName, share: number): void;
  warn(message: string): void;
}

export async function machineUsage(
  query: UsageQuery,
  prices: Settings["prices"],
  observer: Observer,
): Promise<UsageReport> {
  const tally = new Tally(query);
  for (const agent of AGENT_NAMES) {
    const { calls } = await currentIndex(agent, prices, observer);
    for (const slice of slicesOf(calls)) tally.add(agent, slice);
  }
  return tally.report();
}

async function currentIndex(agent: AgentName, prices: Settings["prices"], observer: Observer): Promise<LogIndex> {
  const { history } = await AGENTS[agent].history();
  const file = indexFile(agent, history.logVariables ?? []);
  // The listing goes on in other threads while the index is loaded.
  const listing = listLogs(agent, history, observer);
  const index = loadIndex(file, observer.warn) ?? emptyIndex();
  const logs = await listing;
  const hasGrown = logs.length > 0 && await readLogs(agent, logs, index, observer);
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

async function listLogs(agent: AgentName, history: AgentHistory, observer: Observer): Promise<Log[]> {
  try {
    return await history.logs();
  } catch (error) {
    observer.warn(`cannot list the logs of ${AGENTS[agent].title}: ${messageOf(error)}`);
    return [];
  }
}

/** Reads on in the logs, on several cores where there is much that is new. False when there was nothing. */
async function readLogs(name: AgentName, logs: Log[], index: LogIndex, observer: Observer): Promise<boolean> {
  const source = await sourceOf(name);
  const cores = () => process.getBuiltinModule("node:os").availableParallelism();
  const [own = [], ...others] = sharesOf(jobsFor(source.agent, logs, index), ({ unread }) => unread, cores);
  const elsewhere = await Promise.all(
    others.map(async (jobs) => ({ jobs, ...await (await import("./scan-process.ts")).scanElsewhere(name, jobs) })),
  );

  const total = own.reduce((sum, { unread }) => sum + unread, 0);
  let done = 0;
  const progress = ({ unread }: Job) => total > 0 && observer.progress(name, (done += unread) / total);
  let hasGrown = scanLogs(source, own, index, { progress, warn: observer.warn });
  for (const { jobs, result } of elsewhere) {
    const theirs = await result;
    if (theirs) addIndex(index, theirs);
    if (theirs || scanLogs(source, jobs, index, { warn: observer.warn })) hasGrown = true;
  }
  return hasGrown;
}

/** Prices the new calls, or all of them when prices have changed. Each is priced alone, for long-context tiers. */
async function priceIndex(index: LogIndex, prices: Settings["prices"], stamp: number): Promise<void> {
  const { calls, cards } = index;
  const isCurrent = index.priceStamp === stamp;
  if (!isCurrent) cards.clear();
  const unrated = calls.models().filter((model) => !cards.has(model));
  for (const [model, card] of await lookUpCards(unrated, prices)) cards.set(model, card);
  calls.price((call) => {
    const card = call.model === null ? null : cards.get(call.model);
    return card ? costOf(card, call) : null;
  }, { again: !isCurrent });
  index.priceStamp = stamp;
}
