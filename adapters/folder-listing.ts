/** Lists folders that may not exist. */
import { readdir, readdirSync, statSync } from "node:fs";
import { ifPresent } from "./failure.ts";

/** The names in a folder. */
export function namesIn(folder: string): string[] {
  return ifPresent(folder, () => readdirSync(folder)) ?? [];
}

/** The paths, relative to a folder, that end in `suffix` at any depth below it. */
export function namesBelow(folder: string, suffix: string): string[] {
  const names = ifPresent(folder, () => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => name.endsWith(suffix));
}

/** Like {@link namesBelow}, for a large tree. Other threads start on it at once. */
export async function namesBelowAsync(folder: string, suffix: string): Promise<string[]> {
  if (!ifPresent(folder, () => statSync(folder).isDirectory())) return [];
  // Importing `promises` from `node:fs` instead would load it for every hook.
  const names = await new Promise<string[]>((done, fail) =>
    readdir(folder, { recursive: true, encoding: "utf8" }, (error, names) => error ? fail(error) : done(names))
  );
  return names.filter((name) => name.endsWith(suffix)).sort();
}
