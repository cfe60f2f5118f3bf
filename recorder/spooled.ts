/** Applies the hooks that could not be stored when they ran. */
import { isAgentName } from "../adapters/agents/list.ts";
import { now } from "../adapters/clock.ts";
import { messageOf } from "../adapters/failure.ts";
import { allPendingChanges } from "../adapters/store/changes.ts";
import { mark } from "../adapters/store/marks.ts";
import { readSpool, removeSpooled } from "../adapters/store/spool.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import { applyHook } from "./apply-hook.ts";
import type { FinishedCommit } from "./commits/finished.ts";
import type { Delivery } from "./delivery.ts";
import { prunePending } from "./pending.ts";
import type { Recorder } from "./recorder.ts";

/** Applies what waits in the spool, in order and each once, however many readers race for it. */
export async function drainSpool(recorder: Recorder): Promise<void> {
  const { store } = recorder;
  const waiting = readSpool<Delivery | FinishedCommit>(recorder.paths);
  if (waiting.length === 0) return;
  await recorder.load(
    waiting.flatMap(({ item }) => item?.kind === "hook" && isAgentName(item.agent) ? [item.agent] : []),
  );
  for (const spooled of waiting) {
    const { item, name } = spooled;
    try {
      if (item?.kind === "commit") await (await import("./commits/finished.ts")).linkFinishedCommit(recorder, item);
      else if (item) store.transaction(() => mark(store, 0, "spooled", name) && applyHook(recorder, item));
    } catch (error) {
      if (isStoreFault(error)) throw error;
      recorder.fault("spool", `dropped a spooled hook: ${messageOf(error)}`);
    } finally {
      recorder.now = now();
    }
    removeSpooled(spooled);
  }
  if (waiting.some(({ item }) => item?.kind === "commit")) prunePending(recorder, allPendingChanges(store));
}
