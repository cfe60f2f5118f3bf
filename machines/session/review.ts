import { type EventOf, INITIAL_CONTEXT, type Liveness, type SessionState } from "./events.ts";
import { isStuck, processIsGone } from "./guards.ts";

/** Whether a review could move a running task's machine. Asking the guards spares restoring hundreds of machines. */
export function isWorthReviewing(state: SessionState, process: Liveness, silentMs: number): boolean {
  const subagents = { running: 0, lastFinishAt: null, unreadReports: 0 };
  const event: EventOf<"review"> = { type: "review", at: 0, process, isTask: true, silentMs, subagents };
  const args = { context: INITIAL_CONTEXT, event };
  return state === "awaiting_subagents" || processIsGone(args) || isStuck(args);
}
