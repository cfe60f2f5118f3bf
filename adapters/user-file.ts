import { chmodSync, lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Failure, messageOf, unlessMissing } from "./failure.ts";
import { realPath } from "./git/repository.ts";
import { writeAtomically } from "./text-file.ts";

const MAX_MEGABYTES = 2;

/** The exact text of a file that people edit, BOM included, so that it can be written back. Null when it is missing. */
export function readUserFile(file: string): string | null {
  try {
    const stat = unlessMissing(() => statSync(file));
    if (!stat) return null;
    if (!stat.isFile()) throw new Error("it is not a regular file");
    if (stat.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new Failure(`cannot read ${file}: ${messageOf(error)}; it must be a readable UTF-8 text file`);
  }
}

/** Replaces a file's content in one step. Its mode stays, and so does a symlink that leads to it. */
export function writeUserFile(file: string, content: string | Uint8Array, modeIfNew = 0o666): void {
  try {
    const target = linkTarget(file);
    const mode = unlessMissing(() => statSync(target).mode & 0o7777);
    writeAtomically(target, content, mode ?? modeIfNew);
    // The umask may have taken bits that the file had.
    if (mode !== null) chmodSync(target, mode);
  } catch (error) {
    throw new Failure(`cannot write ${file}: ${messageOf(error)}; make its folder writable and try again`);
  }
}

/** The file that `path` leads to through any symlinks, whether or not that file exists yet. */
export function linkTarget(path: string): string {
  const real = realPath(path);
  const dangling = unlessMissing(() => lstatSync(real))?.isSymbolicLink();
  return dangling ? linkTarget(resolve(dirname(real), readlinkSync(real))) : real;
}
