import { spawn } from "node:child_process";
import { openSync, rmSync, writeFileSync } from "node:fs";
import type { Repository } from "../../adapters/git/repository.ts";
import { ownCommand } from "../../adapters/install/executable.ts";
import { chosenRemote } from "../../adapters/sharing/choice.ts";
import { storePaths } from "../../adapters/store/paths.ts";

/** A push that is about to be tried. */
export interface Push {
  /** The git process that makes it. */
  process: string | null;
  url: string;
  /** The hook's stdin: the refs to update. */
  announcement: string;
}

/**
 * Starts `sync-after-push` if a remote is chosen, with no terminal and none of our pipes, so that nothing waits for it.
 * Without `push`, the push is over and only the remote-tracking branches tell what it delivered.
 */
export function startSync(repository: Repository, push: Push = { process: null, url: "", announcement: "" }): void {
  const paths = storePaths(repository.commonDir);
  if (!chosenRemote(paths)) return;

  // Handed over as a file without a name, which no list of refs is too long for and which nobody has to clean up.
  const file = `${paths.folder}/push-${process.pid}.json`;
  writeFileSync(file, JSON.stringify(push), { mode: 0o600 });
  const input = openSync(file, "r");
  rmSync(file);
  const [program, ...args] = ownCommand();
  spawn(program!, [...args, "sync-after-push"], {
    cwd: repository.root,
    detached: true,
    stdio: [input, "ignore", "ignore"],
  }).unref();
}
