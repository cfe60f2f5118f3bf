/** Where a session stands against its budget. */
import { admissionsOf, childrenOf, familyCursors, type SubagentSpend } from "../../adapters/store/budget.ts";
import { type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import type { Standing } from "../../machines/budget/rules.ts";
import { type Headcount, headcount } from "../../machines/budget/spawns.ts";
import type { Recorder } from "../recorder.ts";
import { readSession, sessionFor } from "../transcripts.ts";

/** The standing of a session's family, from what the store has. Its agent's adapter must be loaded. */
export function standingOf(recorder: Recorder, { root, agent }: Session, spend: SubagentSpend): Standing & Headcount {
  const { store } = recorder;
  const { cost, tokens, calls, metered, priced } = spend;
  return {
    cost,
    tokens,
    unpricedCalls: metered - priced,
    unknownCalls: calls - metered,
    isUnmetered: !recorder.agent(agent).reportsSubagentUsage || calls > 0 && metered === 0,
    ...headcount(childrenOf(store, root), admissionsOf(store, root)),
  };
}

/**
 * Reads what is new in a session's family, and finds the subagents that fired no hook. A transcript that did not change
 * costs one `stat`. Gives the errors of those that cannot be read.
 */
export function readSpending(recorder: Recorder, caller: Session): unknown[] {
  const { store } = recorder;
  const agent = recorder.agent(caller.agent);
  const errors: unknown[] = [];
  // One file that cannot be read must not hide what the others say.
  const attempt = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      errors.push(error);
    }
  };

  let transcripts = familyCursors(store, caller.root);
  const grown = new Set<number>();
  for (const { ref, thread, cursor } of transcripts) {
    if (attempt(() => agent.read(thread, cursor, () => {}, { callsOnly: true }) !== cursor)) grown.add(ref);
  }
  for (const ref of grown) readSession(recorder, sessionByRef(store, ref));
  if (grown.size > 0) transcripts = familyCursors(store, caller.root);

  const known = new Set(transcripts.map(({ thread }) => thread.transcript));
  const suggested = transcripts.filter(({ ref }) => ref === caller.root || ref === caller.ref || grown.has(ref))
    .flatMap(({ thread, cursor }) => attempt(() => agent.subagents?.(thread, cursor)) ?? []);
  for (const { id, transcript } of suggested) {
    if (transcript === null || known.has(transcript)) continue;
    known.add(transcript);
    const origin = attempt(() => agent.origin?.({ id, transcript }));
    const child = origin && sessionFor(recorder, caller.agent, { id, transcript }, origin);
    if (child) readSession(recorder, child);
  }
  return errors;
}
