import { openRecords, type Records } from "../recorder/records.ts";
import { warn } from "./output/terminal.ts";

/**
 * Opens the current repository's records for a report, and says so if they may be out of date. A report that
 * `goesOnWithoutStore` also says why there is none; the others fail with that reason.
 */
export async function openForReport({ goesOnWithoutStore = false } = {}): Promise<Records> {
  const records = await openRecords();
  if (records.problem && (records.recorder || goesOnWithoutStore)) warn(records.problem);
  return records;
}
