import { statSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { unlessMissing } from "../failure.ts";
import { userFolder } from "../user-folders.ts";

/** The version of the price library whose table is built in. */
export const BUNDLED_VERSION: string = manifest.devDependencies["@pydantic/genai-prices"];

/** Where `prices update` keeps its table. */
export function savedTablePath(): string {
  return join(userFolder(), "prices.json");
}

/** A text that changes whenever list prices may have, so that cached rate cards can be dropped. Costs one `stat`. */
export function tableStamp(): string {
  const saved = unlessMissing(() => statSync(savedTablePath(), { throwIfNoEntry: false }));
  return JSON.stringify([
    manifest.version,
    BUNDLED_VERSION,
    saved ? [saved.ino, saved.size, saved.mtimeMs] : null,
  ]);
}
