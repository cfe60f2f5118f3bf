/** Brings this clone's checkpoints and a remote's together. */
import { createArchive, tidyArchive } from "../../adapters/checkpoints/archive.ts";
import { Failure } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { type Endpoint, endpointsOf } from "../../adapters/sharing/endpoints.ts";
import type { Manner } from "../../adapters/sharing/manner.ts";
import { Transfer } from "../../adapters/sharing/transfer.ts";
import { allCheckpoints } from "../../adapters/store/checkpoints.ts";
import { isEnabled, storePaths } from "../../adapters/store/paths.ts";
import { noteForeignCheckpoints } from "../../adapters/store/rebuild-notes.ts";
import { createStore } from "../../adapters/store/store.ts";
import { importCheckpoints } from "../checkpoints/import.ts";
import { purgeIfRequested } from "../pruning/checkpoint-text.ts";
import type { Recorder } from "../recorder.ts";
import { openRecords, type Records } from "../records.ts";
import { exchange, type Exchanged } from "./exchange.ts";
import { markPushedCheckpoints } from "./published.ts";

/** Each lost race is followed by another round, and every round has a winner. */
const MAX_ROUNDS = 5;

export interface Synced {
  remote: string;
  fetched: string[];
  pushed: string[];
  /** This clone's checkpoints that stay here until one of their commits is pushed. */
  waiting: string[];
  /** Why each checkpoint that cannot be read was passed over. */
  skipped: string[];
}

/** Opens the records. A clone where `enable` never ran gets a store and an archive, and no hooks. */
export function openForSync(repository: Repository): Promise<Records> {
  const paths = storePaths(repository.commonDir);
  if (!isEnabled(paths)) createStore(paths);
  createArchive(paths, repository.root);
  return openRecords(repository);
}

/** Fetches and pushes. Hold the upkeep lock. */
export async function sync(recorder: Recorder, remote: string, manner: Manner): Promise<Synced> {
  const { problems } = importCheckpoints(recorder);
  const rounds: Exchanged[] = [];
  try {
    for (const endpoint of endpointsOf(recorder.repository, remote)) {
      rounds.push(...await exchangeUntilTaken(recorder, remote, endpoint, manner));
    }
  } finally {
    noteForeignCheckpoints(recorder.store, recorder.paths);
    await purgeIfRequested(recorder);
  }
  tidyArchive(recorder.paths);
  const all = (list: (round: Exchanged) => string[]) => [...new Set(rounds.flatMap(list))].sort();
  return {
    remote,
    fetched: all(({ fetched }) => fetched),
    pushed: all(({ pushed }) => pushed),
    waiting: ownCheckpoints(recorder).waiting,
    skipped: [...problems, ...all(({ skipped }) => skipped)],
  };
}

/** The checkpoints that a sync would offer a remote, and this clone's own that it would keep back. */
export function preview(recorder: Recorder): { ready: string[]; waiting: string[] } {
  importCheckpoints(recorder);
  markPushedCheckpoints(recorder);
  return ownCheckpoints(recorder);
}

function ownCheckpoints({ store }: Recorder): { ready: string[]; waiting: string[] } {
  const rows = [...allCheckpoints(store).values()];
  return {
    ready: rows.filter(({ published }) => published).map(({ id }) => id),
    waiting: rows.filter(({ published, sealed }) => !published && !sealed).map(({ id }) => id),
  };
}

async function exchangeUntilTaken(
  recorder: Recorder,
  remote: string,
  endpoint: Endpoint,
  manner: Manner,
): Promise<Exchanged[]> {
  const rounds: Exchanged[] = [];
  for (;;) {
    using transfer = new Transfer(recorder.repository, recorder.paths, remote, endpoint, manner);
    const round = await exchange(recorder, transfer, endpoint.takesPushes);
    rounds.push(round);
    const reasons = [...round.refused.values()];
    if (reasons.length === 0) return rounds;
    if (rounds.length === MAX_ROUNDS || !reasons.some(isLostRace)) {
      throw new Failure(`${remote} refused ${reasons.length} of the checkpoints: ${reasons[0]}`);
    }
  }
}

/** Forges word a ref that moved in many ways, so only a refusal on principle is taken for final. */
function isLostRace(reason: string): boolean {
  return !/hook declined|deny|denied|hidden ref/.test(reason);
}
