/** Reports over many checkpoints go on when some of them are damaged. */
import { Failure } from "../../adapters/failure.ts";
import type { Records } from "../records.ts";
import { type CheckpointReport, checkpointReports } from "./explain.ts";

export interface ReadableReports {
  reports: Map<string, CheckpointReport>;
  /** Why each of the others cannot be read, by id. Those that this clone lacks are in neither map. */
  unreadable: Map<string, string>;
}

/** The reports of those checkpoints that can be read. */
export async function readableReports(records: Records, ids: string[]): Promise<ReadableReports> {
  const unreadable = new Map<string, string>();
  // Halving finds a few damaged checkpoints among thousands in a few runs of git.
  const attempt = async (some: string[]): Promise<Map<string, CheckpointReport> | undefined> => {
    try {
      return await checkpointReports(records, some);
    } catch (error) {
      if (!(error instanceof Failure) || some.length === 0) throw error;
      if (some.length === 1) unreadable.set(some[0]!, error.message);
      else for (const half of [some.slice(0, some.length >> 1), some.slice(some.length >> 1)]) await attempt(half);
    }
  };
  // Read together again, because only then is work that two checkpoints both hold counted once.
  const reports = await attempt(ids) ?? await checkpointReports(records, ids.filter((id) => !unreadable.has(id)));
  return { reports, unreadable };
}
