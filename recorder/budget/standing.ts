/** Where a session stands against its budget. */
import { admissionsOf, childrenOf, type SubagentSpend } from "../../adapters/store/budget.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import type { Standing } from "../../machines/budget/rules.ts";
import { type Headcount, headcount } from "../../machines/budget/spawns.ts";
import type { Recorder } from "../recorder.ts";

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
