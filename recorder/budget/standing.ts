/** Where a session stands against its budget. */
import { admissionsOf, childrenOf, familyCursors, subagentSpend } from "../../adapters/store/budget.ts";
import { type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import type { Standing } from "../../machines/budget/rules.ts";
import { type Headcount, headcount } from "../../machines/budget/spawns.ts";
import type { Recorder } from "../recorder.ts";
import { readSession, sessionFor } from "../transcripts.ts";

/** The standing of a session's family, from what the store has. Its agent's adapter must be loaded. */
export function standingOf(recorder: Recorder, { root, agent }: Session): Standing & Headcount {
  const { store } = recorder;
  const { cost, tokens, calls, metered, priced } = subagentSpend(store, root);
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
  let transcripts = familyCursors(store, caller.root);
  const grown = new Set<number>();
  for (const { ref, id, path, cursor } of transcripts) {
    try {
      if (agent.read({ id, transcript: path }, cursor, () => {}, { callsOnly: true }) !== cursor) grown.add(ref);
    } catch (error) {
      errors.push(error);
    }
  }
  for (const ref of grown) readSession(recorder, sessionByRef(store, ref));
  if (grown.size > 0) transcripts = familyCursors(store, caller.root);

  const known = new Set(transcripts.map(({ path }) => path));
  for (const { ref, id, path, cursor } of transcripts) {
    if (ref !== caller.root && ref !== caller.ref && !grown.has(ref)) continue;
    for (const { id: childId, transcript } of agent.subagents?.({ id, transcript: path }, cursor) ?? []) {
      if (transcript === null || known.has(transcript)) continue;
      known.add(transcript);
      const origin = agent.origin?.({ id: childId, transcript });
      const child = origin && sessionFor(recorder, caller.agent, { id: childId, transcript }, origin);
      if (child) readSession(recorder, child);
    }
  }
  return errors;
}
