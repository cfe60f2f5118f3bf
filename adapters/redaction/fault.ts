import { findRepository, findWorktree } from "../git/repository.ts";
import { personalPatterns, readSettings } from "../settings.ts";
import type { StorePaths } from "../store/paths.ts";
import { redactMessage } from "./message.ts";
import { redactInTime } from "./time-limit.ts";
import { compileUserPatterns } from "./user-patterns.ts";

/**
 * A fault's message, redacted with the repository's patterns too. It never throws. The fault may be about the settings
 * and must stay readable, so a file whose patterns cannot be applied is passed over.
 */
export function redactFault(paths: StorePaths, message: string): string {
  try {
    const here = findRepository(process.cwd());
    const worktree = here?.commonDir === paths.commonDir ? here : findWorktree(paths.commonDir, "", process.cwd());
    const settings = worktree && readSettings(paths, worktree.root);
    if (settings?.hasSharedPatterns) {
      return redactInTime({ texts: [message], lines: [] }, settings.redactPatterns, paths.slowPatterns).texts[0]!;
    }
  } catch {
    // The personal patterns may still do.
  }
  return redactMessage(message, usablePatterns(paths));
}

function usablePatterns(paths: StorePaths): string[] {
  try {
    const patterns = personalPatterns(paths);
    compileUserPatterns(patterns);
    return patterns;
  } catch {
    return [];
  }
}
