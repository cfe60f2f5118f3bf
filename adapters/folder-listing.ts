/** Lists folders that may not exist. */
import { readdirSync } from "node:fs";
import { unlessMissing } from "./failure.ts";

/** The names in a folder. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** The paths, relative to a folder, that end in `suffix` at any depth below it. */
export function namesBelow(folder: string, suffix: string): string[] {
  const names = unlessMissing(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => name.endsWith(suffix));
}
