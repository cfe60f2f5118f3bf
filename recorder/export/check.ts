import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../adapters/failure.ts";
import { runScript } from "../replay/run-script.ts";

/**
 * Why a script fails, or null if it passes. The records can hold more than the kept lines explain, such as calls
 * that another session owns, and only a replay shows that.
 */
export async function failureOf(script: string): Promise<string | null> {
  const folder = mkdtempSync(join(tmpdir(), "turnbook-export-"));
  try {
    const file = join(folder, "script.yaml");
    writeFileSync(file, script);
    return await runScript(file, {}, (_, { failure }) => failure && `line ${failure.line}: ${failure.message}`);
  } catch (error) {
    return messageOf(error);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
