/** Reads a session's running total from `<session>.settings.json`. */
import { statSync } from "node:fs";
import type { Call } from "../../../machines/usage.ts";
import { unlessMissing } from "../../failure.ts";
import { parseJson } from "../../json-text.ts";
import { readText } from "../../text-file.ts";
import type { Thread } from "../facts.ts";
import { counterFile } from "./folders.ts";
import { counterSchema } from "./schemas.ts";

/** The counter file's version, and its reading unless that is the version already `seen` or holds none. */
export function readCounter(
  { id, transcript }: Thread & { transcript: string },
  seen: string | null,
): { version: string | null; reading: Call | null } {
  const file = counterFile(transcript);
  const stat = unlessMissing(() => statSync(file, { throwIfNoEntry: false }));
  const version = stat?.isFile() ? `${stat.size}:${stat.ctimeMs}` : null;
  if (!stat || version === null || version === seen) return { version: seen, reading: null };
  const { data } = counterSchema.safeParse(parseJson(readText(file) ?? ""));
  // Droid may be half way through writing it.
  if (!data) return { version: seen, reading: null };

  const usage = data.tokenUsage;
  const tokens = {
    input: usage.inputTokens ?? 0,
    cacheRead: usage.cacheReadTokens ?? 0,
    cacheWrite: usage.cacheCreationTokens ?? 0,
    cacheWrite1h: 0,
    output: usage.outputTokens ?? 0,
  };
  const isPlaceholder = !Object.values(tokens).some(Boolean);
  const at = Math.floor(stat.mtimeMs);
  const reading = { key: `${id}:total`, model: data.model ?? null, at, tokens, estimated: true, apiCalls: null };
  return { version, reading: isPlaceholder ? null : reading };
}
