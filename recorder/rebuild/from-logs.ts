/** What a rebuild takes from the agents' own logs. */
import { existsSync } from "node:fs";
import { AGENT_NAMES, type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import type { Copy } from "../../adapters/checkpoints/copies.ts";
import { messageOf } from "../../adapters/failure.ts";
import { allHomes } from "../../adapters/store/homes.ts";
import type { StorePaths } from "../../adapters/store/paths.ts";
import { selectSessions, sessionByRef } from "../../adapters/store/sessions.ts";
import { IN_TURN } from "../../machines/session/events.ts";
import { applyFact } from "../facts.ts";
import type { Recorder } from "../recorder.ts";
import { readWholeFamily } from "../family-transcripts.ts";
import { readSession, sessionFor } from "../transcripts.ts";

/** The ids of each agent's sessions and tasks that belong to this repository, each with its place in time. */
export type OwnThreads = Map<AgentName, Map<string, number>>;

export interface Log {
  agent: AgentName;
  id: string;
  transcript: string;
}

/** The threads whose home is this repository, or was before it was moved. */
export function ownThreads({ commonDir }: StorePaths, copies: Copy[], scope: "all" | "linked"): OwnThreads {
  const linked = new Set(copies.flatMap(({ metadata }) => metadata.sessions.map(({ session_id }) => session_id)));
  return new Map(AGENT_NAMES.map((agent) => {
    const homes = [...allHomes(agent)];
    const former = new Set(homes.filter(([id, home]) => linked.has(id) && !existsSync(home)).map(([, home]) => home));
    const own = homes.filter(([, home]) => home === commonDir || former.has(home)).filter(([id]) =>
      scope === "all" || linked.has(id)
    );
    return [agent, new Map(own.map(([id], place) => [id, place]))];
  }));
}

/** The logs of those threads and of their subagents, oldest first. */
export async function findLogs(own: OwnThreads, warn: (problem: string) => void): Promise<Log[]> {
  const found: Log[][] = [];
  for (const [agent, places] of own) {
    if (places.size === 0) continue;
    const placeOf = (id: string) => places.get(id) ?? places.size;
    try {
      const { history } = await AGENTS[agent].history();
      const logs = (await history.logs())
        .map((log) => ({ ...log, sessionId: log.sessionId ?? history.sessionOf?.(log) ?? log.id }))
        .filter(({ id, sessionId }) => places.has(id) || places.has(sessionId))
        // A task that outlived a cleared conversation has a log under each session, and belongs to the first.
        .sort((a, b) => placeOf(a.id) - placeOf(b.id) || placeOf(a.sessionId) - placeOf(b.sessionId));
      found.push(logs.map(({ id, transcript }) => ({ agent, id, transcript })));
    } catch (error) {
      warn(`cannot list the logs of ${AGENTS[agent].title}: ${messageOf(error)}`);
    }
  }
  return found.flat();
}

/** The calls that the logs hold one by one, each as its agent and its key. */
export function loggedCalls(recorder: Recorder, logs: Log[]): Set<string> {
  const keys = new Set<string>();
  for (const { agent, id, transcript } of logs) {
    try {
      recorder.agent(agent).read({ id, transcript }, null, (fact) => {
        if (fact.kind === "call" && !fact.running) keys.add(`${agent} ${fact.call.key}`);
      }, { callsOnly: true });
    } catch {
      // Reading it in full meets the same fault, and logs it.
    }
  }
  return keys;
}

/** Records everything that the logs tell. */
export function readLogs(recorder: Recorder, logs: Log[]): void {
  const read: number[] = [];
  for (const { agent, id, transcript } of logs) {
    const session = sessionFor(recorder, agent, { id, transcript });
    if (!session) continue;
    readSession(recorder, session);
    read.push(session.ref);
  }
  for (const ref of read) {
    const session = sessionByRef(recorder.store, ref);
    if (session?.parent === null) readWholeFamily(recorder, session);
  }
}

/** Ends the sessions after this ref, since only a hook can tell that one is alive. Its next hook brings it back. */
export function closeSessions(recorder: Recorder, after: number, lost: Set<number>): void {
  for (const { ref } of selectSessions(recorder.store, "ref > ? ORDER BY ref DESC", after)) {
    const session = sessionByRef(recorder.store, ref);
    const stops = IN_TURN.includes(session.state) && !lost.has(ref);
    if (stops) applyFact(recorder, session, { kind: "stop", live: "nothing" }, { turn: null });
    if (lost.has(ref)) applyFact(recorder, session, { kind: "work" }, { turn: null });
    if (session.parent === null || lost.has(ref)) applyFact(recorder, session, { kind: "end" }, { turn: null });
  }
}
