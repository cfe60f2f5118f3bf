/** Applies one fact, from a hook or a transcript, to the store. */
import type { Fact } from "../adapters/agents/facts.ts";
import { failAdmission } from "../adapters/store/budget.ts";
import { mark } from "../adapters/store/marks.ts";
import { findSession, rootTurn, runningChildren, type Session, updateSession } from "../adapters/store/sessions.ts";
import type { Sighting } from "./delivery.ts";
import { finishEdits, startEdits } from "./edits.ts";
import { recordCall } from "./ledger.ts";
import { endSubagents, send } from "./lifecycle.ts";
import type { Recorder } from "./recorder.ts";
import { finishShell, startShell } from "./shell-runs.ts";
import { applyInvocation, applyPrompt, applyReport, applyStop, applyWork } from "./turn-facts.ts";

/** A transcript's place in its root's turns. A prompt moves it on. */
export interface Position {
  turn: number | null;
}

/** `heard` is what a hook saw of the files, or the position of the transcript that is being read. */
export function applyFact(recorder: Recorder, session: Session, fact: Fact, heard: Sighting | Position): void {
  const { store, now: at } = recorder;
  const sighting = "turn" in heard ? null : heard;
  const source = sighting ? "hook" : "transcript";
  switch (fact.kind) {
    case "call":
      return recordCall(
        recorder,
        session,
        turnAt(recorder, session, "turn" in heard && !fact.ahead ? heard : null),
        fact,
      );
    case "prompt": {
      const turn = applyPrompt(recorder, session, fact, source);
      if ("turn" in heard) heard.turn = turn;
      return;
    }
    case "report":
      return applyReport(recorder, session, fact, source);
    case "sent": {
      const recipient = findSession(store, session.agent, fact.to);
      if (recipient) mark(store, recipient.ref, "sent", `${session.id}:${fact.key}`, session.id);
      return;
    }
    case "invocation":
      return applyInvocation(recorder, session, fact);
    case "work":
      return applyWork(recorder, session);
    case "tool_start": {
      const { key } = fact.tool;
      // Only a tool call that was not seen before shows that the agent is at work.
      if (key === null || mark(store, session.ref, "tool", key)) applyWork(recorder, session, fact.turnKey);
      if (!sighting) return;
      startEdits(recorder, session, fact.tool, sighting);
      return startShell(recorder, session, fact.tool, sighting);
    }
    case "tool_end": {
      const { key } = fact.tool;
      if (fact.failed && key !== null) {
        endSubagents(recorder, session, ({ spawnKey }) => spawnKey === key);
        failAdmission(store, session.ref, key);
      }
      finishEdits(recorder, session, fact, sighting);
      return finishShell(recorder, session, fact, sighting);
    }
    case "stop":
      return applyStop(recorder, session, fact);
    case "launch":
      return void send(recorder, session.ref, { type: "launch", at });
    case "end": {
      const { subagentsSurvive = false, tentative } = fact;
      return void send(recorder, session.ref, { type: "end", at, subagentsSurvive, tentative });
    }
    case "tasks_over":
      for (const id of fact.ids === "all" ? runningChildren(store, session).map(({ id }) => id) : fact.ids) {
        const task = findSession(store, session.agent, id);
        if (task && task.parent !== null) send(recorder, task.ref, { type: "end", at, subagentsSurvive: false });
      }
      return;
    case "alias":
      return updateSession(store, session, { alias: fact.id });
    case "cost":
      return updateSession(store, session, { reportedCost: fact.usd, reportedSince: fact.since });
    case "fork": {
      if (session.forkedFrom === fact.of) return;
      const sourceCost = findSession(store, session.agent, fact.of)?.reportedCost ?? null;
      return updateSession(store, session, { forkedFrom: fact.of, sourceCost });
    }
    case "fault":
      return recorder.fault(`${session.agent} transcript`, fact.message);
    case "line":
    case "task":
      return;
  }
}

/** The root's turn that something belongs to. Only a root's own transcript says; everything else is of the current one. */
export function turnAt(recorder: Recorder, session: Session, position: Position | null): number {
  return (session.parent === null ? position?.turn : null) ?? rootTurn(recorder.store, session);
}
