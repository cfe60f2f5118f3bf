import { statSync } from "node:fs";
import { sharedSettingsFile } from "../../adapters/settings.ts";
import { watchedTranscripts } from "../../adapters/store/inspection.ts";
import { callsToPrice } from "../../adapters/store/rates.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import type { Records } from "../records.ts";

/** Text that changes when catching up has something to do. It costs a `stat` for each file, and takes no lock. */
export function unreadSigns({ repository, paths, recorder }: Records): string {
  const files = [paths.enabled, paths.personalSettings, sharedSettingsFile(repository.root)];
  if (recorder) files.push(...watchedTranscripts(recorder.store));
  const stat = (file: string) => statSync(file, { throwIfNoEntry: false });
  return JSON.stringify([
    stat(paths.database)?.ino,
    files.map(stat).map((stats) => [stats?.size, stats?.mtimeMs]),
    readSpool(paths).length,
    recorder && callsToPrice(recorder.store).length,
  ]);
}
