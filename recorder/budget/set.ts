/** Changes the personal budget. */
import { existsSync } from "node:fs";
import { Failure, messageOf } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { setJsonc } from "../../adapters/jsonc-file.ts";
import { markSource } from "../../adapters/store/budget-marks.ts";
import { isEnabled, type StorePaths, storePaths } from "../../adapters/store/paths.ts";
import { type Budget, hasCap } from "../../machines/budget/caps.ts";

/** Writes these settings to the personal file. Those that are left out stay as they were. */
export function setBudget(repository: Repository, changes: Budget): void {
  const paths = storePaths(repository.commonDir);
  if (!isEnabled(paths)) throw new Failure("not enabled in this repository; run `turnbook enable`");
  if (!existsSync(paths.folder)) throw new Failure(`${paths.folder} is missing; run \`turnbook doctor --fix\` first`);
  for (const [name, value] of Object.entries(changes)) if (value !== undefined) edit(paths, ["budget", name], value);
  if (hasCap(changes)) markSource(paths, "personal", true);
}

/** Removes the personal budget. One in the repository's shared settings stays. */
export function removeBudget(repository: Repository): void {
  const paths = storePaths(repository.commonDir);
  if (existsSync(paths.personalSettings)) edit(paths, ["budget"], undefined);
  markSource(paths, "personal", false);
}

function edit({ personalSettings }: StorePaths, path: string[], value: unknown): void {
  try {
    setJsonc(personalSettings, path, value);
  } catch (error) {
    throw new Failure(`${messageOf(error)}\nThe budget was not changed. Correct or delete that file, and try again.`);
  }
}
