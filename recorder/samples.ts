/** Lets a sampled feed stand in for a transcript that has no token figures. */
import { replaceCall, type StoredCall } from "../adapters/store/calls.ts";
import { markStale } from "../adapters/store/checkpoints.ts";
import { callsSince, deleteCall, setCallCount } from "../adapters/store/estimates.ts";
import { mark, markValue, takeMark } from "../adapters/store/marks.ts";
import { rootTurn, type Session } from "../adapters/store/sessions.ts";
import { isMeasured, isSample, pairSamples, SAMPLE_PREFIX } from "../machines/samples.ts";
import { recordCall } from "./ledger.ts";
import type { Recorder } from "./recorder.ts";

const NO_TOKENS = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };

/** Records the session's new samples in its current turn. False where there are none. */
export function readSamples(recorder: Recorder, session: Session): boolean {
  const { store } = recorder;
  const { ref, agent, id, startedAt } = session;
  if (markValue(store, ref, "feed", "replaced") !== undefined) return false;
  const cursor: unknown = JSON.parse(markValue<string>(store, ref, "feed", "cursor") ?? "null");
  let found = false;
  const next = recorder.agent(agent).readSamples!(id, cursor, (sample) => {
    // What came before the session's first hook is a resumed conversation's past.
    if (sample.at < startedAt) return;
    found = true;
    const call = { ...sample, key: SAMPLE_PREFIX + sample.key };
    recordCall(recorder, session, rootTurn(store, session), { kind: "call", call });
  });
  if (next !== cursor) {
    takeMark(store, ref, "feed", "cursor");
    mark(store, ref, "feed", "cursor", JSON.stringify(next));
  }
  if (found) mark(store, ref, "feed", "in use", 0);
  return found;
}

/**
 * Makes each call count once: a call that a sample stands in for is kept as a row of zeros, and figures from the
 * transcript push samples out. Call it after either source has grown.
 */
export function reconcileSamples(recorder: Recorder, session: Session): void {
  const { store } = recorder;
  const { ref } = session;
  const settled = markValue<number>(store, ref, "feed", "in use");
  if (settled === undefined) return;
  // New rows are of the turn that was last reconciled or a later one, and a sample reaches one turn back at most.
  const recent = callsSince(store, ref, Math.min(settled, rootTurn(store, session)) - 1);
  const isUpgrade = recent.some(isMeasured) && mark(store, ref, "feed", "replaced");
  const rows = isUpgrade ? callsSince(store, ref, 0) : recent;
  const { replaced, covered } = pairSamples(rows);
  const touch = ({ checkpoint }: StoredCall) => checkpoint && markStale(store, checkpoint);

  for (const sample of replaced) {
    deleteCall(store, sample);
    touch(sample);
  }
  for (const row of rows) {
    const isCovered = covered.has(row);
    if (isSample(row) || isCovered === row.estimated) continue;
    setCallCount(store, { ...row, estimated: isCovered, apiCalls: isCovered ? 0 : 1 });
    if (!isMeasured(row)) replaceCall(store, { ...row, tokens: isCovered ? NO_TOKENS : null });
    touch(row);
  }
  takeMark(store, ref, "feed", "in use");
  if (isUpgrade && replaced.length === rows.filter(isSample).length) return;
  mark(store, ref, "feed", "in use", rows.findLast((row) => !isSample(row))?.turn ?? settled);
}
