/** Lists folders that may not exist. */
import { readdirSync, statSync } from "node:fs";
import { ifPresent, unlessMissing } from "./failure.ts";

/** The names in a folder. */
export function namesIn(folder: string): string[] {
  return ifPresent(folder, () => readdirSync(folder)) ?? [];
}

/** The paths, relative to a folder, that end in `suffix` at any depth below it. */
export function namesBelow(folder: string, suffix: string): string[] {
  const names = ifPresent(folder, () => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => name.endsWith(suffix));
}

/** Like {@link namesBelow}, on other threads, for a large tree. */
export async function namesBelowAsync(folder: string, suffix: string): Promise<string[]> {
  // Importing `promises` from `node:fs` instead would load it for every hook.
  const names = unlessMissing(() => statSync(folder).isDirectory())
    ? await (await import("node:fs/promises")).readdir(folder, { recursive: true })
    : [];
  return names.filter((name) => name.endsWith(suffix)).sort();
}
