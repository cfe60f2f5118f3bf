/** Holds a tool call to the budget, in the same transaction that records its hook. */
import type { Gate } from "../../adapters/agents/facts.ts";
import { Failure, messageOf } from "../../adapters/failure.ts";
import {
  addAdmission,
  addRefusal,
  ownSpend,
  refusalsUnder,
  setPatience,
  spendBetween,
  subagentSpend,
  wasAdmitted,
} from "../../adapters/store/budget.ts";
import { addPart } from "../../adapters/store/checkpoints.ts";
import { addEntry } from "../../adapters/store/journal.ts";
import { findSession, rootTurn, type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import { isStoreFault } from "../../adapters/store/store.ts";
import { joinedCheckpoint } from "../../adapters/store/turns.ts";
import { type Budget, capsDollars } from "../../machines/budget/caps.ts";
import type { Reason, Refusal } from "../../machines/budget/refusals.ts";
import { exceedsTaskCap, keepsTrying, refusesDelegation, stopsWorker } from "../../machines/budget/rules.ts";
import { digest } from "../../machines/digest.ts";
import type { Delivery } from "../delivery.ts";
import { descendsFrom } from "../family.ts";
import { lacksCards, priceCalls, priceWithCachedCards } from "../pricing.ts";
import { readFamily } from "../family-transcripts.ts";
import type { Recorder } from "../recorder.ts";
import { drainSpool } from "../spooled.ts";
import { sessionFor } from "../transcripts.ts";
import { isDelegation } from "./delegation.ts";
import { headcountToJudgeBy, standingOf } from "./standing.ts";

/** How long a delegation waits for the store. Racing spawns queue for it, and the one that gives up is refused. */
const PATIENCE_MS = 5000;

/** Thrown to leave the transaction when a model has no cached price, since loading the table cannot be done inside. */
class NeedsPrices extends Error {}

/** One tool call before the gate. */
interface Request {
  caller: Session;
  gate: Exclude<Gate, { kind: "report" }>;
  delegates: boolean;
  /** The same for a repeat of the hook. Null where the agent gives nothing to tell one by. */
  delivery: string | null;
}

interface Verdict {
  reason: Reason;
  /** The caller is refused every tool, not only delegation. */
  isStopped: boolean;
}

/** Judges the hook's tool call and runs `record` with the answer, both holding the write lock. */
export async function passGate<T>(
  recorder: Recorder,
  hook: Delivery,
  budget: Budget | Failure,
  record: (refusal: Refusal | null) => T,
): Promise<T> {
  const { store } = recorder;
  const delegates = isDelegation(recorder.agent(hook.agent), hook.observation);
  if (delegates) setPatience(store, PATIENCE_MS);
  await drainSpool(recorder);
  for (let mayLoadPrices = 3;; mayLoadPrices--) {
    const done = store.transaction(() => {
      try {
        return { result: record(answer(recorder, hook, budget, delegates, mayLoadPrices > 0)) };
      } catch (error) {
        // What was read is kept, so that its models can be looked up.
        if (!(error instanceof NeedsPrices)) throw error;
      }
    });
    if (done) return done.result;
    await priceCalls(recorder);
  }
}

function answer(
  recorder: Recorder,
  hook: Delivery,
  budget: Budget | Failure,
  delegates: boolean,
  mayLoadPrices: boolean,
): Refusal | null {
  const { store, settings } = recorder;
  const { thread, origin, gate, deliveryKey } = hook.observation;
  if (!gate || gate.kind === "report" || gate.kind === "revive" && !delegates) return null;
  recorder.now = hook.at;
  const caller = sessionFor(recorder, hook.agent, thread, origin);
  if (!caller || !delegates && caller.parent === null) return null;
  const request: Request = { caller, gate, delegates, delivery: deliveryKey ?? gate.key };
  const target = targetOf(recorder, request);
  if (target && target.ref !== caller.ref && descendsFrom(recorder, caller, target.ref)) return null;
  if (delegates && wasAdmitted(store, caller.ref, request.delivery)) return null;

  const terms = digest(JSON.stringify([budget, settings instanceof Failure ? null : settings.prices]));
  const earlier = refusalsUnder(store, caller.ref, terms);
  const repeated = request.delivery === null
    ? undefined
    : earlier.find(({ delivery }) => delivery === request.delivery);
  if (repeated) return { reason: repeated.reason, halt: !!repeated.halt };

  const verdict = budget instanceof Failure
    ? onlyDelegation(request, "settings_unreadable")
    : check(recorder, request, budget, mayLoadPrices);
  if (verdict) return refuse(recorder, request, verdict, terms, earlier.flatMap((row) => row.stoppedAtCall ?? []));
  if (delegates) {
    const admission = { session: caller.ref, key: gate.key, count: countOf(request), at: hook.at };
    addAdmission(store, admission, request.delivery);
  }
  return null;
}

/** Brings the family's spending up to date and judges by it. A fault here must not cost the hook its record. */
function check(recorder: Recorder, request: Request, budget: Budget, mayLoadPrices: boolean): Verdict | null {
  const failed = (error: unknown) => {
    recorder.fault("budget check", messageOf(error));
    return onlyDelegation(request, "check_failed");
  };
  try {
    const unread = readFamily(recorder, request.caller);
    if (capsDollars(budget)) {
      if (mayLoadPrices && lacksCards(recorder)) throw new NeedsPrices();
      priceWithCachedCards(recorder);
    }
    return judge(recorder, request, budget) ?? (unread.length > 0 ? failed(unread[0]) : null);
  } catch (error) {
    if (error instanceof NeedsPrices || isStoreFault(error)) throw error;
    return failed(error);
  }
}

function judge(recorder: Recorder, request: Request, budget: Budget): Verdict | null {
  const { store } = recorder;
  const caller = sessionByRef(store, request.caller.ref);
  const { spawns, unadmittedPlace } = headcountToJudgeBy(store, caller, budget, countOf(request));
  const standing = standingOf(recorder, caller, subagentSpend(store, caller.root), spawns);
  if (caller.parent !== null) {
    const place = unadmittedPlace(caller.ref);
    const reason = stopsWorker(budget, standing, {
      cost: ownSpend(store, caller.ref).cost,
      unadmitted: place === null
        ? null
        : { place, spentBefore: () => spendBetween(store, caller.root, 0, caller.startedAt) },
    });
    if (reason) return { reason, isStopped: true };
  }
  const target = targetOf(recorder, request);
  const targetIsSpent = target && target.parent !== null && exceedsTaskCap(budget, ownSpend(store, target.ref).cost);
  const reason = refusesDelegation(budget, standing, countOf(request)) ?? (targetIsSpent ? "task_budget" : null);
  return reason && onlyDelegation(request, reason);
}

/** `stops` holds, for each time that the caller was refused its tools before, how many model calls it had made. */
function refuse(recorder: Recorder, request: Request, verdict: Verdict, terms: number, stops: number[]): Refusal {
  const { store, now: at } = recorder;
  const { caller, delivery } = request;
  const { reason, isStopped } = verdict;
  const stoppedAtCall = isStopped ? ownSpend(store, caller.ref).calls : null;
  const halt = stoppedAtCall !== null && keepsTrying(stops.length, stoppedAtCall - (stops[0] ?? stoppedAtCall));
  const turn = rootTurn(store, caller);
  const checkpoint = joinedCheckpoint(store, caller.root, turn);
  const session = caller.ref;
  addRefusal(store, { session, delivery, terms, reason, halt: Number(halt), stoppedAtCall, at, turn, checkpoint });
  if (checkpoint) addPart(store, checkpoint, session);
  addEntry(store, session, at, { kind: "refusal", reason, turn });
  return { reason, halt };
}

function onlyDelegation({ delegates }: Request, reason: Reason): Verdict | null {
  return delegates ? { reason, isStopped: false } : null;
}

function countOf({ gate }: Request): number {
  return gate.kind === "spawn" ? gate.count : 0;
}

function targetOf({ store }: Recorder, { gate, caller }: Request): Session | undefined {
  return gate.kind === "revive" && gate.target !== null ? findSession(store, caller.agent, gate.target) : undefined;
}
