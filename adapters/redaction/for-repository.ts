import type { Settings } from "../settings.ts";
import type { StorePaths } from "../store/paths.ts";
import { type Batch, redactBatch } from "./batch.ts";
import { redactInTime } from "./time-limit.ts";

/** A repository's redaction patterns. */
export interface PatternSource {
  settings: Pick<Settings, "redactPatterns" | "hasSharedPatterns">;
  paths: StorePaths;
}

/** The batch redacted with these repositories' patterns too. One that came with a clone gets a time limit. */
export async function redactFor(batch: Batch, ...sources: PatternSource[]): Promise<Batch> {
  const patterns = sources.flatMap(({ settings }) => settings.redactPatterns);
  const untrusted = sources.find(({ settings }) => settings.hasSharedPatterns);
  return untrusted ? redactInTime(batch, patterns, untrusted.paths.slowPatterns) : await redactBatch(batch, patterns);
}
