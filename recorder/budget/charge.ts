import { addCharge } from "../../adapters/store/budget.ts";
import { noteCharge } from "../../adapters/store/rebuild-notes.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import type { Recorder } from "../recorder.ts";

/** Counts a cost from outside against a session's budget. */
export function charge({ store, paths, now: at }: Recorder, { ref, agent, id }: Session, usd: number): void {
  store.transaction(() => {
    addCharge(store, ref, usd, at);
    noteCharge(paths, { agent, id, usd, at });
  });
}
