/** Git's pre-push hook. It runs before the push, so all it does is leave a process behind that waits for the outcome. */
import { spawn } from "node:child_process";
import { openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Repository } from "../../adapters/git/repository.ts";
import { ownCommand } from "../../adapters/install/executable.ts";
import { callingGit } from "../../adapters/processes.ts";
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

/** Starts `sync-after-push`, with no terminal and none of git's pipes, so that nothing waits for it. */
export function prePush(repository: Repository, [, url = ""]: string[]): void {
  const paths = storePaths(repository.commonDir);
  const git = callingGit();
  if (!chosenRemote(paths) || git?.args.some((arg) => /^(--dr|-[a-z]*n[a-z]*$)/.test(arg))) return;
  const push: Push = { process: git?.id ?? null, url, announcement: readFileSync(0, "utf8") };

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
