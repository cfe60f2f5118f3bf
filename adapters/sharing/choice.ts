/** The remote that this user chose for this clone. It is no setting, so that nothing a clone brings can make it. */
import { rmSync } from "node:fs";
import type { StorePaths } from "../store/paths.ts";
import { readText, writeAtomically } from "../text-file.ts";

/** The chosen remote's name, or null while checkpoints stay on this machine. */
export function chosenRemote({ syncRemote }: StorePaths): string | null {
  return readText(syncRemote)?.trim() || null;
}

/** Chooses a remote, or with null none. */
export function chooseRemote({ syncRemote }: StorePaths, remote: string | null): void {
  if (remote === null) rmSync(syncRemote, { force: true });
  else writeAtomically(syncRemote, `${remote}\n`);
}
