import { statSync } from "node:fs";

/** An error written for the user: it names the cause and the way out, and is printed without a stack. */
export class Failure extends Error {
  constructor(message: string, readonly exitCode: 1 | 2 = 1) {
    super(message);
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** The last two are for a path that no file can have. */
const NO_SUCH_FILE = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];

/** What `read` returns, or null when the file or folder that it reads is not there. */
export function unlessMissing<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (NO_SUCH_FILE.includes(codeOf(error) ?? "")) return null;
    throw error;
  }
}

/** Like {@link unlessMissing}, for a path that is often missing. Asking first spares a hook the exception. */
export function ifPresent<T>(path: string, read: () => T): T | null {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }) ? read() : null);
}
