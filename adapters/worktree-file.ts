/** Looks at files in a working tree. Nothing here writes. */
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { ABSENT, MAX_PRINTED_BYTES, type Print, printOf, sizeOnly } from "../machines/print.ts";
import { unlessMissing } from "./failure.ts";

/** A path's own status, or undefined where nothing is there. */
export function statOf(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false })) ?? undefined;
}

/** A file's content as git would store it, or null where it is missing, too large to print or no file. */
export function contentOf(path: string, stat = statOf(path)): Uint8Array | null {
  if (stat?.isSymbolicLink()) return Buffer.from(readlinkSync(path));
  return stat?.isFile() && stat.size <= MAX_PRINTED_BYTES ? unlessMissing(() => readFileSync(path)) : null;
}

/** The print of what is at a path now. */
export function printFile(path: string, stat = statOf(path)): Print {
  if (!stat || stat.isDirectory()) return ABSENT;
  try {
    const content = contentOf(path, stat);
    return content ? printOf(content) : sizeOnly(stat.size);
  } catch {
    // A file that this user may not read is still known by its size.
    return sizeOnly(stat.size);
  }
}

/** A text that changes whenever the file does. */
export function signatureOf(stat: Stats | undefined): string {
  return stat ? `${stat.size}:${stat.mtimeMs}:${stat.ino}:${stat.mode}` : "absent";
}
