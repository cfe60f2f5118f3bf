/** Carries out a commit's plan once the commit exists. */
import { dropChange, insertChange, selectChanges } from "../../adapters/store/changes.ts";
import { addPart, claimWork, insertCheckpoint } from "../../adapters/store/checkpoints.ts";
import { type CommitPlan, linkCommit, noteUnlinked } from "../../adapters/store/commits.ts";
import { addEntry } from "../../adapters/store/journal.ts";
import { familyOf, sessionByRef } from "../../adapters/store/sessions.ts";
import { noteTurnCommit } from "../../adapters/store/turns.ts";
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

  const earlierTurns = new Map<number, number>();
  for (const ref of new Set(plan.sessions.flatMap((ref) => sessionByRef(store, ref)?.root ?? []))) {
    const { state, context } = sessionByRef(store, ref);
    const latest = context.turn?.number ?? 0;
    const turn = Math.min(plan.turns?.[ref] ?? latest, latest);
    const isEarlier = turn < latest;
    if (isEarlier) earlierTurns.set(ref, turn);
    addPart(store, checkpoint, ref, turn);
    for (const task of familyOf(store, ref)) if (IN_TURN.includes(task.state)) addPart(store, checkpoint, task.ref);
    claimWork(store, checkpoint, ref, isEarlier ? turn : context.turnCount);
    noteTurnCommit(store, ref, turn, checkpoint, isEarlier || !IN_TURN.includes(state));
    addEntry(store, ref, now, { kind: "commit", commit, checkpoint });
  }

  for (const { change: id, editedAt, path, remains, base } of plan.held) {
    const [change] = selectChanges(store, "changes.id = ?", id);
    if (!change) continue;
    const turn = Math.min(change.turn, earlierTurns.get(change.root) ?? Infinity);
    insertChange(store, { ...change, path, turn, before: change.before ?? base ?? null }, checkpoint);
    addPart(store, checkpoint, change.session);
    if (!remains) dropChange(store, { ...change, at: editedAt ?? change.at });
  }
}
