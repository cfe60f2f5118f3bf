/** Where a session stands against its budget. */
import {
  admissionsOf,
  childrenOf,
  coversItsSubagents,
  namedSpawns,
  spawnCeiling,
  type SubagentSpend,
} from "../../adapters/store/budget.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import type { Budget } from "../../machines/budget/caps.ts";
import { isClearOfSpawnCap, type Standing } from "../../machines/budget/rules.ts";
import { type Headcount, headcount } from "../../machines/budget/spawns.ts";
import type { Recorder } from "../recorder.ts";

/** The standing of a session's family with this many subagents. Its agent's adapter must be loaded. */
export function standingOf(recorder: Recorder, { agent }: Session, spend: SubagentSpend, spawns: number): Standing {
  const { cost, tokens, calls, metered, priced } = spend;
  return {
    cost,
    tokens,
    spawns,
    unpricedCalls: metered - priced,
    unknownCalls: calls - metered,
    isUnmetered: !recorder.agent(agent).reportsSubagentUsage || calls > 0 && metered === 0,
  };
}

/** The family's subagents, each matched to its admission. */
export function headcountOf(store: Store, root: number): Headcount {
  return headcount(childrenOf(store, root), admissionsOf(store, root));
}

/**
 * A headcount that gives the same verdicts as {@link headcountOf} on the caller's tool call, which starts `wanted`
 * subagents, and is mostly cheaper.
 */
export function headcountToJudgeBy(
  store: Store,
  { root, parent, spawnKey }: Session,
  budget: Budget,
  wanted: number,
): Headcount {
  if (wanted === 0 && parent !== null && spawnKey !== null && coversItsSubagents(store, root, parent, spawnKey)) {
    return { spawns: 0, unadmittedPlace: () => null };
  }
  let ceiling = spawnCeiling(store, root);
  if (!isClearOfSpawnCap(budget, ceiling + wanted)) ceiling -= namedSpawns(store, root);
  return isClearOfSpawnCap(budget, ceiling + wanted)
    ? { spawns: ceiling, unadmittedPlace: () => null }
    : headcountOf(store, root);
}
