/** It runs before the push, so all it does is leave a process behind that waits for the outcome. */
import { readFileSync } from "node:fs";
import type { Repository } from "../../adapters/git/repository.ts";
import { callingGit } from "../../adapters/processes.ts";
import { startSync } from "../sharing/start-sync.ts";

/** Has a sync follow the push, unless that is a dry run. */
export function prePush(repository: Repository, [, url = ""]: string[]): void {
  const git = callingGit();
  if (git?.args.some((arg) => /^(--dr|-[a-z]*n[a-z]*$)/.test(arg))) return;
  startSync(repository, { process: git?.id ?? null, url, announcement: readFileSync(0, "utf8") });
}
