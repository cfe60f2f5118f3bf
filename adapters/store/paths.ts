import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../machines/digest.ts";
import { userFolder } from "../user-folders.ts";

/** Where Turnbook keeps one repository's data. All worktrees share it. */
export interface StorePaths {
  commonDir: string;
  folder: string;
  database: string;
  /** The bare repository of checkpoints. */
  checkpoints: string;
  /** Names the checkpoint that was written last. A store that does not know it has lost transactions. */
  lastWritten: string;
  /** For a rebuild: other clones' checkpoints, the sessions that `resume` took to one, and costs from outside. */
  foreign: string;
  moved: string;
  charges: string;
  personalSettings: string;
  /** Which settings files hold a budget. It is outside `folder`, to outlive it. */
  budgetMarks: string;
  /** What `disable` needs to give edited files back. */
  undo: string;
  /** Exists from `enable` to `disable`. */
  enabled: string;
  /** Exists while a commit could have something to link. Git's hook scripts test it in the shell. */
  active: string;
  /** Exists while a commit waits for the editor's message to get its trailer. */
  awaitingMessage: string;
  /** A file per linked worktree. While it is newer than that worktree's ORIG_HEAD, no reset waits to be followed. */
  followed: string;
  /** Sessions of other repositories that worked in this one. */
  visitors: string;
  /** Names the remote that the user chose for checkpoints. Git's pre-push script tests it in the shell. */
  syncRemote: string;
  /** The scratch repository of a running sync, and the lock that lets only one sync or prune run. */
  transfer: string;
  upkeepLock: string;
  /** Remembers redaction patterns that ran out of time. */
  slowPatterns: string;
  /** Takes faults and spooled hooks when `folder` cannot be written. */
  overflow: string;
}

export function storePaths(commonDir: string): StorePaths {
  const folder = join(commonDir, "turnbook");
  return {
    commonDir,
    folder,
    database: `${folder}/ledger.db`,
    checkpoints: `${folder}.git`,
    lastWritten: `${folder}.git/last-written`,
    foreign: `${folder}.git/foreign`,
    moved: `${folder}.git/moved.jsonl`,
    charges: `${folder}.budget/charges.jsonl`,
    personalSettings: `${folder}/settings.json`,
    budgetMarks: `${folder}.budget`,
    undo: `${folder}/undo`,
    enabled: `${folder}/enabled`,
    active: `${folder}/active`,
    awaitingMessage: `${folder}/awaiting-message`,
    followed: `${folder}/followed`,
    visitors: `${folder}/visitors`,
    syncRemote: `${folder}/sync`,
    transfer: `${folder}/transfer.git`,
    upkeepLock: `${folder}/upkeep.lock`,
    slowPatterns: `${folder}/slow-patterns`,
    overflow: join(userFolder(), "overflow", String(digest(commonDir))),
  };
}

/** Whether hooks should record here. A store whose whole folder was deleted is a fault, not a disabled repository. */
export function isEnabled(paths: StorePaths): boolean {
  return existsSync(paths.enabled) || !existsSync(paths.folder) && existsSync(paths.checkpoints);
}
