/** Applies the hooks that could not be stored when they ran. */
import { isAgentName } from "../adapters/agents/list.ts";
import { now } from "../adapters/clock.ts";
import { messageOf } from "../adapters/failure.ts";
import { liveness } from "../adapters/processes.ts";
import { allPendingChanges } from "../adapters/store/changes.ts";
import { mark } from "../adapters/store/marks.ts";
import { readSpool, removeSpooled } from "../adapters/store/spool.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import { applyHook } from "./apply-hook.ts";
import type { BegunCommit } from "./commits/begun.ts";
import type { FinishedCommit } from "./commits/finished.ts";
import type { Delivery } from "./delivery.ts";
import { prunePending } from "./pending.ts";
import type { Recorder } from "./recorder.ts";

/** What the spool holds. */
export type SpoolItem = Delivery | BegunCommit | FinishedCommit;

/**
 * Applies what waits in the spool, in order and each once, however many readers race for it. A commit that git is still
 * making stays there.
 */
export async function drainSpool(recorder: Recorder): Promise<void> {
  const { store } = recorder;
  const waiting = readSpool<SpoolItem>(recorder.paths)
    .filter(({ item }) => item?.kind !== "begun" || liveness(item.process) !== "alive");
  if (waiting.length === 0) return;
  await recorder.load(
    waiting.flatMap(({ item }) => item?.kind === "hook" && isAgentName(item.agent) ? [item.agent] : []),
  );
  for (const spooled of waiting) {
    const { item, name } = spooled;
    try {
      if (item?.kind === "commit") await (await import("./commits/finished.ts")).linkFinishedCommit(recorder, item);
      else if (item?.kind === "begun") await (await import("./commits/begun.ts")).linkBegunCommit(recorder, item, name);
      else if (item) store.transaction(() => mark(store, 0, "spooled", name) && applyHook(recorder, item));
    } catch (error) {
      if (isStoreFault(error)) throw error;
      recorder.fault("spool", `dropped a spooled hook: ${messageOf(error)}`);
    } finally {
      recorder.now = now();
    }
    removeSpooled(spooled);
  }
  if (waiting.some(({ item }) => item && item.kind !== "hook")) prunePending(recorder, allPendingChanges(store));
}
