/** What a range of commits cost. It is read from their checkpoints, so it needs no store. */
import { listCommits } from "../../adapters/git/commits.ts";
import { readText } from "../../adapters/text-file.ts";
import { sumUsage } from "../../machines/usage.ts";
import type { Records } from "../records.ts";
import { checkpointIdsOf, checkpointReports } from "../reports/explain.ts";

export interface RangeCost {
  commits: number;
  checkpoints: number;
  /** Of the priced calls, at list prices. The fields below say what it leaves out. */
  cost_usd: number;
  missing_checkpoints: string[];
  /** Checkpoints with a session whose agent reported no usage. */
  checkpoints_without_usage: string[];
  unpriced_calls: number;
  unknown_calls: number;
  /** The range runs into the end of a shallow clone's history. */
  shallow: boolean;
}

/** Counts each checkpoint once, however many of the commits name it. */
export async function rangeCost(records: Records, range: string): Promise<RangeCost> {
  const commits = listCommits(records.repository, [range]);
  const ids = [...new Set(commits.flatMap((commit) => checkpointIdsOf(records, commit)))];
  const found = await checkpointReports(records, ids);
  const checkpoints = [...found.values()];
  const { cost_usd, unpriced_calls, unknown_calls } = sumUsage(checkpoints.map(({ token_usage }) => token_usage));
  const cutOff = new Set(readText(`${records.paths.commonDir}/shallow`)?.split("\n"));
  return {
    commits: commits.length,
    checkpoints: found.size,
    cost_usd: cost_usd ?? 0,
    missing_checkpoints: ids.filter((id) => !found.has(id)),
    checkpoints_without_usage: checkpoints
      .filter(({ sessions }) => sessions.some(({ token_usage }) => token_usage === null))
      .map(({ checkpoint_id }) => checkpoint_id),
    unpriced_calls,
    unknown_calls,
    shallow: commits.some(({ oid }) => cutOff.has(oid)),
  };
}
