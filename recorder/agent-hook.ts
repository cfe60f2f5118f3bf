/** An agent's hook, from its payload to the store. */
import { writeFileSync } from "node:fs";
import type { Observation } from "../adapters/agents/facts.ts";
import type { AgentName } from "../adapters/agents/list.ts";
import { messageOf } from "../adapters/failure.ts";
import { reflogLength } from "../adapters/git/reflog.ts";
import { findRepository } from "../adapters/git/repository.ts";
import { logFault } from "../adapters/store/faults.ts";
import { type StorePaths, storePaths } from "../adapters/store/paths.ts";
import type { Session } from "../adapters/store/sessions.ts";
import { findShell } from "../adapters/store/shells.ts";
import { spool } from "../adapters/store/spool.ts";
import { isStoreFault } from "../adapters/store/store.ts";
import { updateActivity } from "./activity.ts";
import { applyHook } from "./apply-hook.ts";
import { sweepDead } from "./catch-up.ts";
import { type Delivery, takeDelivery } from "./delivery.ts";
import { homeFor } from "./home.ts";
import { Recorder } from "./recorder.ts";
import { settle } from "./settle.ts";
import { drainSpool } from "./spooled.ts";

/** How long a hook waits for the store before it spools its event. Some agents allow a hook only a second. */
const PATIENCE_MS = 750;

/** Records a hook in its session's home repository. Whatever goes wrong ends up in the fault log. */
export async function recordHook(agent: AgentName, event: string, observation: Observation): Promise<void> {
  const here = findRepository(observation.cwd);
  const home = homeFor(agent, observation, here);
  if (!home) return;
  const paths = storePaths(home.commonDir);
  let unstored: Delivery | null = null;
  let recorder: Recorder | undefined;
  try {
    const delivery = unstored = takeDelivery({ agent, event, observation }, paths, here);
    const opened = recorder = new Recorder(home, PATIENCE_MS);
    await opened.load([agent]);
    await drainSpool(opened);
    const session = opened.store.transaction(() => {
      const session = applyHook(opened, delivery);
      updateActivity(opened);
      return session;
    });
    unstored = null;
    if (session) await followUp(opened, session, observation);
  } catch (error) {
    const kept = unstored && isStoreFault(error) && spoolForLater(paths, unstored);
    logFault(paths, `${agent} ${event}`, messageOf(error) + (kept ? " (the hook is kept, and applied later)" : ""));
  } finally {
    recorder?.store.close();
  }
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
  for (const fact of facts) {
    const run = fact.kind === "tool_end" && fact.tool.shell &&
      findShell(recorder.store, session.ref, fact.tool.key ?? "");
    const worktree = run && recorder.worktree(run.worktree);
    if (!run || !worktree || run.reflog === null || reflogLength(worktree) <= run.reflog) continue;
    const { linkUnheardCommits } = await import("./commits/unheard.ts");
    await linkUnheardCommits(recorder, worktree, session, run.reflog, fact.tool.shell!.command);
  }
  settle(recorder);
  const startsWork = facts.some((fact) =>
    fact.kind === "launch" || fact.kind === "prompt" || fact.kind === "invocation" && fact.first
  );
  if (startsWork) await sweepDead(recorder);
}
