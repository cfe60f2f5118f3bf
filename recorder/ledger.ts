/** Enters calls into the ledger, each once. */
import type { FactOf } from "../adapters/agents/facts.ts";
import { findCall, insertCall, replaceCall, type StoredCall } from "../adapters/store/calls.ts";
import { addPart } from "../adapters/store/checkpoints.ts";
import { lastCallUnder } from "../adapters/store/estimates.ts";
import { markValue } from "../adapters/store/marks.ts";
import { cachedCost } from "../adapters/store/rates.ts";
import { type Session, sessionByRef } from "../adapters/store/sessions.ts";
import { joinedCheckpoint } from "../adapters/store/turns.ts";
import { riseOf } from "../machines/running-total.ts";
import { raiseTokens } from "../machines/usage.ts";
import { descendsFrom } from "./family.ts";
import type { Recorder } from "./recorder.ts";

/** Records a call as this session's, in its root's turn `turn`. A later copy may raise the row, never lower it. */
export function recordCall(recorder: Recorder, session: Session, turn: number, fact: FactOf<"call">): void {
  const { store } = recorder;
  const { agent, ref, branch } = session;
  const { copy, running, turnKey } = fact;
  const call = running ? riseOf(fact.call, lastCallUnder(store, agent, fact.call.key)) : fact.call;
  if (!call || copy === "inherited") return;
  if (turnKey && session.parent === null) turn = markValue<number>(store, ref, "turn", turnKey) ?? turn;
  const suspected = Number(copy === "suspected");
  const checkpoint = joinedCheckpoint(store, session.root, turn);
  const complete = { ...call, model: call.model ?? session.model, at: call.at || recorder.now };
  const place = { agent, session: ref, turn, suspected, branch, checkpoint };
  // If the cached card is out of date, saving the new one has this call priced again with the others.
  if (insertCall(store, complete, place, cachedCost(store, complete))) {
    if (checkpoint) addPart(store, checkpoint, ref);
    return;
  }

  const known = findCall(store, agent, call.key)!;
  const tokens = raiseTokens(known.tokens, call.tokens);
  const moves = isRealOwner(recorder, session, suspected, known);
  if (known.session === null || tokens === known.tokens && !moves) return;
  const owner = moves ? { session: ref, suspected } : {};
  replaceCall(store, { ...known, ...owner, tokens, model: known.model ?? complete.model });
  if (known.checkpoint) addPart(store, known.checkpoint, moves ? ref : known.session);
}

/** A subagent's file may repeat its ancestors' calls, and is sometimes read first. */
function isRealOwner(recorder: Recorder, session: Session, suspected: number, known: StoredCall): boolean {
  if (suspected || known.session === null || known.session === session.ref) return false;
  const owner = sessionByRef(recorder.store, known.session);
  // A claimed call stays with the session that its checkpoint links.
  if (known.checkpoint && owner.root !== session.root) return false;
  return !!known.suspected || descendsFrom(recorder, owner, session.ref);
}
