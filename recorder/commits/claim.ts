/** Carries out a commit's plan once the commit exists. */
import { dropChange, insertChange, selectChanges } from "../../adapters/store/changes.ts";
import { addPart, claimWork, insertCheckpoint } from "../../adapters/store/checkpoints.ts";
import { type CommitPlan, linkCommit, noteUnlinked } from "../../adapters/store/commits.ts";
import { addEntry } from "../../adapters/store/journal.ts";
import { familyOf, sessionByRef } from "../../adapters/store/sessions.ts";
import { noteTurnCommit, turnsOf } from "../../adapters/store/turns.ts";
import { IN_TURN } from "../../machines/session/events.ts";
import type { Recorder } from "../recorder.ts";

/** Gives the checkpoint the unclaimed calls of the sessions that it links. Call it holding the write lock. */
export function claimForCommit(recorder: Recorder, plan: CommitPlan, commit: string, branch: string | null): void {
  const { store, now } = recorder;
  const { checkpoint } = plan;
  for (const id of plan.carried) linkCommit(store, commit, id);
  if (checkpoint === null) return noteUnlinked(store, commit, plan.reason);
  insertCheckpoint(store, checkpoint, now, branch);
  linkCommit(store, commit, checkpoint);

  for (const ref of new Set(plan.sessions.flatMap((ref) => sessionByRef(store, ref)?.root ?? []))) {
    const { state, context } = sessionByRef(store, ref);
    const { madeAt = Infinity } = plan;
    const earlier = (context.turn?.startedAt ?? 0) > madeAt
      ? turnsOf(store, ref).findLast(({ at }) => at <= madeAt)
      : null;
    const turn = (earlier ?? context.turn)?.number ?? 0;
    addPart(store, checkpoint, ref, turn);
    for (const task of familyOf(store, ref)) if (IN_TURN.includes(task.state)) addPart(store, checkpoint, task.ref);
    claimWork(store, checkpoint, ref, earlier?.number ?? context.turnCount);
    noteTurnCommit(store, ref, turn, checkpoint, !!earlier || !IN_TURN.includes(state));
    addEntry(store, ref, now, { kind: "commit", commit, checkpoint });
  }

  for (const { change: id, path, remains, base } of plan.held) {
    const [change] = selectChanges(store, "changes.id = ?", id);
    if (!change) continue;
    insertChange(store, { ...change, path, before: change.before ?? base ?? null }, checkpoint);
    addPart(store, checkpoint, change.session);
    if (!remains) dropChange(store, change);
  }
}
