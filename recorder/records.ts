/** A repository's records, as commands open them. */
import { existsSync } from "node:fs";
import { Failure, messageOf } from "../adapters/failure.ts";
import { findRepository, type Repository } from "../adapters/git/repository.ts";
import { staleCheckpoints } from "../adapters/store/checkpoints.ts";
import { reservations } from "../adapters/store/commits.ts";
import { isEnabled, type StorePaths, storePaths } from "../adapters/store/paths.ts";
import { watchedRoots } from "../adapters/store/sessions.ts";
import { catchUp } from "./catch-up.ts";
import { followAllRewrites } from "./commits/rewrites.ts";
import { priceCalls } from "./pricing.ts";
import { Recorder } from "./recorder.ts";
import { settle } from "./settle.ts";

export interface Records {
  repository: Repository;
  paths: StorePaths;
  /** Null in a clone that has no store, or one that cannot be opened. */
  recorder: Recorder | null;
  /** Why the store cannot be opened, or could not be brought up to date. */
  problem: string | null;
}

const PATIENCE_MS = 5000;

/** The repository around the working folder. */
export function currentRepository(): Repository {
  const repository = findRepository(process.cwd());
  if (!repository) throw new Failure("not inside a git repository");
  return repository;
}

/** Opens the records and catches up. A store that cannot be written still shows what it has. */
export async function openRecords(repository = currentRepository()): Promise<Records> {
  const paths = storePaths(repository.commonDir);
  const records: Records = { repository, paths, recorder: null, problem: null };
  if (!isEnabled(paths) && !existsSync(paths.database)) return records;
  try {
    await refresh(records.recorder = new Recorder(repository, PATIENCE_MS));
  } catch (error) {
    records.problem = records.recorder
      ? `the store could not be brought up to date: ${messageOf(error)}`
      : messageOf(error);
  }
  return records;
}

/** Reads what is new, prices it, and rewrites the checkpoints that it made stale. */
export async function refresh(recorder: Recorder): Promise<void> {
  const { store } = recorder;
  await catchUp(recorder);
  if (reservations(store).length > 0) (await import("./commits/finished.ts")).resolveReservations(recorder);
  followAllRewrites(recorder);
  for (const { ref } of watchedRoots(store)) recorder.unsettled.add(ref);
  settle(recorder, { evenInTurn: true });
  await priceCalls(recorder);
  if (staleCheckpoints(store).length === 0) return;
  await (await import("./checkpoints/write.ts")).writeStaleCheckpoints(recorder, { retryText: true });
}

/** The recorder, for a command that cannot do without the store. */
export function requireRecorder({ recorder, problem }: Records): Recorder {
  if (!recorder) throw new Failure(problem ?? "not enabled in this repository; run `turnbook enable`");
  return recorder;
}
