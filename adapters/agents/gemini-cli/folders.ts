import { join } from "node:path";
import { home } from "../../user-folders.ts";

/** Gemini CLI's folder for this user. */
export function configFolder(): string {
  return join(process.env.GEMINI_CLI_HOME || home(), ".gemini");
}
