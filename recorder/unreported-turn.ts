import { turnKeyOf } from "../adapters/store/marks.ts";
import type { Session } from "../adapters/store/sessions.ts";
import { hasCallIn } from "../adapters/store/sums.ts";
import { recordCall } from "./ledger.ts";
import type { Recorder } from "./recorder.ts";

/**
 * Enters a turn that closed without a stop as a call of unknown size, for an agent that tells tokens only in its stop.
 * A stop that comes after all gives that row its figures.
 */
export function recordUnreportedTurn(recorder: Recorder, session: Session, turn: number): void {
  const { store } = recorder;
  const { turnCallKey } = recorder.agent(session.agent);
  if (!turnCallKey || session.parent !== null || hasCallIn(store, session.ref, turn)) return;
  const key = turnCallKey(session.id, turnKeyOf(store, session.ref, turn) ?? `turn ${turn}`);
  const call = { key, model: null, at: 0, tokens: null, estimated: true, apiCalls: null };
  recordCall(recorder, session, turn, { kind: "call", call });
}
