/** What a rebuild takes from the notes that were kept for it. */
import { isAgentName } from "../../adapters/agents/list.ts";
import type { Copy } from "../../adapters/checkpoints/copies.ts";
import { saveBookmark } from "../../adapters/store/bookmarks.ts";
import { addCharge, hasCharge } from "../../adapters/store/budget.ts";
import { partsOf } from "../../adapters/store/checkpoints.ts";
import { foreignCheckpoints, notedCharges } from "../../adapters/store/rebuild-notes.ts";
import { disownCheckpoint } from "../../adapters/store/rebuilding.ts";
import { findSession, sessionByRef } from "../../adapters/store/sessions.ts";
import type { Recorder } from "../recorder.ts";

/** Takes from resumed sessions what was done under their id in other clones. Their chains of checkpoints still lead there. */
export function disownForeign({ store, paths }: Recorder, copies: Copy[]): void {
  const foreign = foreignCheckpoints(paths);
  for (const checkpoint of copies.map(({ metadata }) => metadata.checkpoint_id).filter((id) => foreign.has(id))) {
    for (const { session } of partsOf(store, checkpoint)) {
      const { agent, id, parent } = sessionByRef(store, session);
      if (parent !== null) continue;
      saveBookmark(store, { agent, id, path: "", root: id, cursor: null, lines: [], checkpoint, since: checkpoint });
    }
    disownCheckpoint(store, checkpoint);
  }
}

/** Counts the costs from outside against their sessions' budgets again. */
export function restoreCharges({ store, paths }: Recorder): void {
  // Found before any is added, since two commands may have added the same amount at the same time.
  const missing = notedCharges(paths).flatMap(({ agent, id, usd, at }) => {
    const session = isAgentName(agent) && findSession(store, agent, id);
    return session && !hasCharge(store, session.ref, usd, at) ? { ref: session.ref, usd, at } : [];
  });
  for (const { ref, usd, at } of missing) addCharge(store, ref, usd, at);
}
