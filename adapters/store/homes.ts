/** Which repository each session belongs to, across all of the user's: one symlink per session. */
import { lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, unlessMissing } from "../failure.ts";
import { userFolder } from "../user-folders.ts";

function pointerOf(agent: string, id: string): string {
  return join(userFolder(), "homes", agent, encodeURIComponent(id));
}

/** The common git directory of the repository where the session was first recorded. */
export function homeOf(agent: string, id: string): string | null {
  const pointer = pointerOf(agent, id);
  return lstatSync(pointer, { throwIfNoEntry: false }) ? readlinkSync(pointer) : null;
}

/** Makes this repository the session's home unless it has one, and gives the home that it then has. */
export function claimHome(agent: string, id: string, commonDir: string): string {
  const pointer = pointerOf(agent, id);
  try {
    mkdirSync(dirname(pointer), { recursive: true, mode: 0o700 });
    symlinkSync(commonDir, pointer);
  } catch (error) {
    // With a read-only home folder the session is still recorded, wherever it is.
    if (codeOf(error) === "EEXIST") return readlinkSync(pointer);
  }
  return commonDir;
}

/** Each of an agent's sessions and tasks with its home, in the order in which they were first recorded. */
export function allHomes(agent: string): Map<string, string> {
  const ids = (unlessMissing(() => readdirSync(join(userFolder(), "homes", agent))) ?? []).map(decodeURIComponent);
  const found = ids.flatMap((id) => {
    const stat = lstatSync(pointerOf(agent, id), { throwIfNoEntry: false });
    return stat?.isSymbolicLink() ? [{ id, since: stat.mtimeMs, home: readlinkSync(pointerOf(agent, id)) }] : [];
  });
  return new Map(found.sort((a, b) => a.since - b.since).map(({ id, home }) => [id, home]));
}

export function forgetHome(agent: string, id: string): void {
  rmSync(pointerOf(agent, id), { force: true });
}
