import { join } from "node:path";
import { home } from "../../user-folders.ts";

/** Claude Code's folder for this user. */
export function configFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(home(), ".claude");
}
