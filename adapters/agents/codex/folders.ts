import { join } from "node:path";
import { home } from "../../user-folders.ts";

/** Codex's folder for this user. */
export function codexHome(): string {
  return process.env.CODEX_HOME || join(home(), ".codex");
}
