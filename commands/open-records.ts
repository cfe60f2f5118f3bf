import { openRecords, type Records } from "../recorder/records.ts";
import { warn } from "./output/terminal.ts";

/** Opens the current repository's records for a report, and says so if they may be out of date. */
export async function openForReport(): Promise<Records> {
  const records = await openRecords();
  if (records.problem && records.recorder) warn(records.problem);
  return records;
}
