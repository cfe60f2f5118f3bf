/** Finds the sessions whose agent runs a commit. */
import { AGENT_NAMES, type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { ancestorProcesses } from "../../adapters/processes.ts";
import { homeOf } from "../../adapters/store/homes.ts";
import { findSession, type Session, sessionByRef, watchedRoots } from "../../adapters/store/sessions.ts";
import { unexaminedShells } from "../../adapters/store/shells.ts";
import { IN_TURN } from "../../machines/session/events.ts";
import type { Recorder } from "../recorder.ts";

/** What a git hook's process shows of who started it. */
export interface Caller {
  named: { agent: AgentName; id: string }[];
  ancestors: string[];
}

export function currentCaller(): Caller {
  const named = AGENT_NAMES.flatMap((agent) =>
    AGENTS[agent].sessionVariables.flatMap((name: string) =>
      process.env[name] ? [{ agent, id: process.env[name] }] : []
    )
  );
  return { named, ancestors: ancestorProcesses() };
}

/** The roots whose agent ran the commit. Ancestry counts only for agents that set no variable. */
export function runnersOf(recorder: Recorder, { named, ancestors }: Caller): number[] {
  const { store } = recorder;
  const openShells = unexaminedShells(store).filter(({ ended }) => ended === null);
  const isInShell = (root: number) => openShells.some((run) => run.root === root);
  const mayHaveAlias = (ref: number, agent: AgentName) => {
    const task = sessionByRef(store, ref);
    return "aliasesTasks" in AGENTS[agent] && task.agent === agent && task.parent !== null && task.alias === null &&
      ancestors.includes(task.process ?? "");
  };

  const byVariable = named.flatMap(({ agent, id }) => {
    const session = findSession(store, agent, id);
    // A subagent's commands may carry an id of their own, which its transcript has not told yet.
    if (!session) return openShells.filter((run) => mayHaveAlias(run.session, agent)).map(({ root }) => root);
    // A subagent that outlives a cleared conversation runs its commands under the new session's id.
    const sibling = isInShell(session.root) ? undefined : openShells.find((run) => run.process === session.process);
    if (sibling && !IN_TURN.includes(session.state)) return [sibling.root];
    // A terminal that an agent once started keeps its variables.
    return session.state === "ended" && !isInShell(session.root) ? [] : [session.root];
  });

  const descends = ({ agent, process, state }: Session) =>
    AGENTS[agent].sessionVariables.length === 0 && IN_TURN.includes(state) && ancestors.includes(process ?? "");
  const candidates = watchedRoots(store).filter(descends).map(({ ref }) => ref);
  return [...new Set([...byVariable, ...candidates.length > 1 ? candidates.filter(isInShell) : candidates])];
}

/** Whether the caller is a session that another repository records. */
export function isVisitor({ paths }: Recorder, { named }: Caller): boolean {
  return named.some(({ agent, id }) => (homeOf(agent, id) ?? paths.commonDir) !== paths.commonDir);
}
