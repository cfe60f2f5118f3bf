import type { Store } from "../../adapters/store/store.ts";
import { usageSlices } from "../../adapters/store/usage-slices.ts";
import type { UsageQuery } from "./grouping.ts";
import { Tally, type UsageReport } from "./report.ts";

/** The usage of the sessions that this repository recorded. */
export function repositoryUsage(store: Store, query: UsageQuery): UsageReport {
  const tally = new Tally(query);
  for (const slice of usageSlices(store)) tally.add(slice.agent, slice);
  return tally.report();
}
