/** Sessions as `sessions --json` lists them. */
import type { AgentName } from "../../adapters/agents/list.ts";
import { Failure } from "../../adapters/failure.ts";
import { touchedFiles } from "../../adapters/store/changes.ts";
import { checkpointsBySession } from "../../adapters/store/checkpoints.ts";
import { familyOf, selectSessions, type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import { usageBySession } from "../../adapters/store/sums.ts";
import type { SessionState } from "../../machines/session/events.ts";
import { reported, sumUsage, type Usage } from "../../machines/usage.ts";
import { catchUpRoots } from "../catch-up.ts";
import { priceCalls } from "../pricing.ts";
import { type Records, requireRecorder } from "../records.ts";
import { sortedFiles, type Task, taskOf } from "../tasks.ts";
import { unattributedCosts } from "./unattributed.ts";

export interface SessionReport {
  session_id: string;
  agent: AgentName;
  state: SessionState;
  turn_count: number;
  started_at: string;
  last_active_at: string;
  branch: string | null;
  files_touched: string[];
  token_usage: Usage | null;
  total_token_usage: Usage | null;
  /** What the agent's own total has beyond the recorded calls. Null where that is not known. */
  unattributed_cost_usd: number | null;
  tasks: Task[];
  checkpoints: string[];
}

/** Top-level sessions, newest first: all of them, or only the root with this ref. */
export function sessionReports(store: Store, only?: number): SessionReport[] {
  const members = only === undefined ? selectSessions(store, "1 ORDER BY ref") : familyOf(store, only);
  const ids = new Map(members.map(({ ref, id }) => [ref, id]));
  const usage = usageBySession(store, only);
  const files = touchedFiles(store, only);
  const checkpoints = checkpointsBySession(store, only);
  const unattributedCost = unattributedCosts(store);
  const usageOf = (sessions: Session[]) => reported(sumUsage(sessions.map(({ ref }) => usage.get(ref) ?? null)));

  const families = Map.groupBy(members, ({ root }) => root);
  const roots = members.filter(({ parent }) => parent === null).sort((a, b) =>
    b.startedAt - a.startedAt || b.ref - a.ref
  );
  return roots.map((root) => {
    const family = families.get(root.ref)!;
    return {
      session_id: root.id,
      agent: root.agent,
      state: root.state,
      turn_count: root.context.turnCount,
      started_at: new Date(root.startedAt).toISOString(),
      last_active_at: new Date(Math.max(...family.map(({ lastAt }) => lastAt))).toISOString(),
      branch: root.branch,
      files_touched: sortedFiles(family.map(({ ref }) => files.get(ref) ?? [])),
      token_usage: usageOf([root]),
      total_token_usage: usageOf(family),
      unattributed_cost_usd: unattributedCost(family),
      tasks: family.filter((member) => member !== root)
        .map((task) => taskOf(task, ids.get(task.parent!)!, files.get(task.ref) ?? [], usageOf([task]))),
      checkpoints: checkpoints.get(root.ref) ?? [],
    };
  });
}

/** The root session that an id names, or the start of one. A task's id stands for its root. */
export function resolveSession(store: Store, id: string): Session {
  const matches = selectSessions(store, "id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 50", id);
  const exact = matches.filter((session) => session.id === id);
  const roots = [...new Set((exact.length > 0 ? exact : matches).map(({ root }) => root))];
  if (roots.length === 0 || id === "") throw new Failure(`no session ${id}; \`turnbook sessions\` lists them`);
  if (roots.length > 1) throw new Failure(`${id} is the start of more than one session's id; give more of it`);
  return sessionByRef(store, roots[0]!);
}

/** The root that an id names, brought up to date even if it is over and no longer watched. */
export async function currentRoot(records: Records, id: string): Promise<Session> {
  const recorder = requireRecorder(records);
  const root = resolveSession(recorder.store, id);
  if (root.watched || records.problem) return root;
  await catchUpRoots(recorder, [root]);
  await priceCalls(recorder);
  return sessionByRef(recorder.store, root.ref);
}
