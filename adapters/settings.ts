/** Turnbook's own settings: the repository's `.turnbook.json`, and the personal file that overrides it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Budget } from "../machines/budget/caps.ts";
import { Failure } from "./failure.ts";
import { readJsonc } from "./jsonc-file.ts";
import { type SettingsFile, settingsSchema, type UserPrices } from "./settings-schemas.ts";
import type { StorePaths } from "./store/paths.ts";
import { readUserFile } from "./user-file.ts";

const NO_FILE: SettingsFile = {};

/** Both files, merged. A file that comes with a clone can make them stricter, never looser. */
export interface Settings {
  /** Name the checkpoint in the commit's message. */
  trailer: boolean;
  /** Keep no prompt, description or transcript. */
  metadataOnly: boolean;
  redactPatterns: string[];
  /** Some of the patterns came with the clone, and so cannot be trusted to finish. */
  hasSharedPatterns: boolean;
  prices: { personal: UserPrices; shared: UserPrices };
  /** `personal` is null where that file is missing or blank. */
  budget: { personal: Budget | null; shared: Budget };
}

/** The shareable settings file of a worktree. */
export function sharedSettingsFile(root: string): string {
  return join(root, ".turnbook.json");
}

/** Reads both files. One that is broken is a `Failure` naming the file, the setting and what it must be. */
export function readSettings(paths: StorePaths, root: string): Settings {
  const shared = readSettingsFile(sharedSettingsFile(root));
  const personal = readSettingsFile(paths.personalSettings);
  return {
    trailer: personal.trailer ?? shared.trailer ?? true,
    metadataOnly: personal.metadata_only ?? shared.metadata_only ?? false,
    redactPatterns: [...shared.redact_patterns ?? [], ...personal.redact_patterns ?? []],
    hasSharedPatterns: !!shared.redact_patterns?.length,
    prices: { personal: personal.prices ?? {}, shared: shared.prices ?? {} },
    budget: { personal: personal === NO_FILE ? null : personal.budget ?? {}, shared: shared.budget ?? {} },
  };
}

/** The user's own redaction patterns, whatever state the clone's file is in. */
export function personalPatterns(paths: StorePaths): string[] {
  return readSettingsFile(paths.personalSettings).redact_patterns ?? [];
}

/** Whether `metadata_only` is on, going by what can still be made out when the settings are broken. */
export function asksForMetadataOnly(paths: StorePaths, root: string): boolean {
  const [personal, shared] = [paths.personalSettings, sharedSettingsFile(root)].map((file) => {
    try {
      return readUserFile(file)?.match(/^(?:(?!\/\/).)*?"metadata_only"\s*:\s*"?(true|false)/m)?.[1];
    } catch {
      return undefined;
    }
  });
  return (personal ?? shared) === "true";
}

function readSettingsFile(file: string): SettingsFile {
  const json = existsSync(file) ? readJsonc(file) : undefined;
  if (json === undefined) return NO_FILE;
  const result = settingsSchema.safeParse(json, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  if (issue.code === "unrecognized_keys") {
    throw new Failure(`${file}: unknown setting ${[...issue.path, issue.keys[0]].join(".")}`);
  }
  const got = typeof issue.input === "number" ? issue.input : JSON.stringify(issue.input)?.slice(0, 40) ?? "nothing";
  throw new Failure(`${file}: ${issue.path.join(".") || "the file"} ${issue.message}, got ${got}`);
}
