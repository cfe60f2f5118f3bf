/** An agent's hook, from its payload to the store. */
import { writeFileSync } from "node:fs";
import type { Observation } from "../adapters/agents/facts.ts";
import { AGENTS } from "../adapters/agents/list.ts";
import { messageOf } from "../adapters/failure.ts";
import type { Repository } from "../adapters/git/repository.ts";
import { logFault } from "../adapters/store/faults.ts";
import { type StorePaths, storePaths } from "../adapters/store/paths.ts";
import type { Session } from "../adapters/store/sessions.ts";
import { spool } from "../adapters/store/spool.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import type { Refusal } from "../machines/budget/refusals.ts";
import { updateActivity } from "./activity.ts";
import { applyHook } from "./apply-hook.ts";
import { budgetInForce } from "./budget/in-force.ts";
import { sweepDead } from "./catch-up.ts";
import { ENDS_COMMANDS, linkWatchedCommits } from "./commits/watched.ts";
import { type Delivery, takeDelivery } from "./delivery.ts";
import { Recorder } from "./recorder.ts";
import { settle } from "./settle.ts";
import { drainSpool } from "./spooled.ts";

/** How long a hook waits for the store before it spools its event. Some agents allow a hook only a second. */
const PATIENCE_MS = 750;

/**
 * Records a hook in its session's `home` repository, and gives `answer` the budget's refusal of its tool call, or null.
 * `here` is the worktree that the agent is in. Whatever goes wrong ends up in the fault log.
 */
export async function recordHook(
  { agent, event, observation }: Pick<Delivery, "agent" | "event" | "observation">,
  { home, here }: { home: Repository; here: Repository | null },
  answer: (refusal: Refusal | null) => void,
): Promise<void> {
  const paths = storePaths(home.commonDir);
  let unstored: Delivery | null = null;
  let recorder: Recorder | undefined;
  let isAnswered = !observation.gate;
  try {
    const delivery = unstored = takeDelivery({ agent, event, observation }, paths, here);
    recorder = new Recorder(home, PATIENCE_MS);
    await recorder.load([agent]);
    const { session, refusal } = await storeHook(recorder, delivery);
    unstored = null;
    isAnswered = true;
    answer(refusal);
    if (session) await followUp(recorder, session, asAnswered(delivery, refusal).observation);
  } catch (error) {
    const refusal = isAnswered ? null : (await import("./budget/fail-closed.ts"))
      .failClosed((await AGENTS[agent].agent()).agent, observation, home, error);
    answer(refusal);
    const kept = unstored && isStoreFault(error) &&
      spoolForLater(paths, (await import("./spoolable.ts")).spoolable(home, asAnswered(unstored, refusal)));
    const outcome = refusal ? ` (refused: ${refusal.reason})` : kept ? " (the hook is kept, and applied later)" : "";
    logFault(paths, `${agent} ${event}`, messageOf(error) + outcome);
  } finally {
    recorder?.store.close();
  }
}

/** Applies the hook after those that were spooled, and under a budget judges its tool call first. */
async function storeHook(
  recorder: Recorder,
  delivery: Delivery,
): Promise<{ session: Session | null; refusal: Refusal | null }> {
  const record = (refusal: Refusal | null) => {
    const session = applyHook(recorder, asAnswered(delivery, refusal));
    updateActivity(recorder);
    return { session, refusal };
  };
  // Asked on every hook, so that a budget is remembered before anything can happen to its settings.
  const budget = budgetInForce(recorder.repository, recorder.settings);
  if (budget && delivery.observation.gate) {
    return (await import("./budget/gate.ts")).passGate(recorder, delivery, budget, record);
  }
  await drainSpool(recorder);
  return recorder.store.transaction(() => record(null));
}

/** A refused tool call does not run, so nothing that its hook announced happens. */
function asAnswered(delivery: Delivery, refusal: Refusal | null): Delivery {
  return refusal ? { ...delivery, observation: { ...delivery.observation, facts: [] } } : delivery;
}

/** Keeps a hook or a commit for the next reader. False when it could be written nowhere. */
export function spoolForLater(paths: StorePaths, item: object): boolean {
  const kept = spool(paths, item);
  try {
    writeFileSync(paths.active, "");
  } catch {
    // The folder is read-only or gone, which the caller reports.
  }
  return kept;
}

async function followUp(recorder: Recorder, session: Session, { facts }: Observation): Promise<void> {
  const endsCommands = facts.some(({ kind }) => ENDS_COMMANDS.includes(kind));
  const roots = [...recorder.unsettled, ...endsCommands ? [session.root] : []];
  await linkWatchedCommits(recorder, { roots, skipsRunning: true });
  settle(recorder);
  const startsWork = facts.some((fact) =>
    fact.kind === "launch" || fact.kind === "prompt" || fact.kind === "invocation" && fact.first
  );
  if (startsWork) await sweepDead(recorder);
}
