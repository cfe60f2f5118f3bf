import { readFileSync } from "node:fs";
import { currentRepository } from "../recorder/records.ts";
import { syncAfterPush } from "../recorder/sharing/after-push.ts";
import type { Push } from "../recorder/sharing/start-sync.ts";

/** `sync-after-push`, which git's pre-push hook leaves behind. */
export function run(): Promise<void> {
  return syncAfterPush(currentRepository(), JSON.parse(readFileSync(0, "utf8")) as Push);
}
