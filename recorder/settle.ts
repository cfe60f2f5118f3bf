/** The work after a hook's transaction that needs git, and so must not hold the write lock. */
import { allPendingChanges } from "../adapters/store/changes.ts";
import { claimWork } from "../adapters/store/checkpoints.ts";
import { sessionByRef } from "../adapters/store/sessions.ts";
import { baselinesOfTurn, forgetShells, unexaminedShells } from "../adapters/store/shells.ts";
import { closingTurns, setTurnFate } from "../adapters/store/turns.ts";
import { IN_TURN } from "../machines/session/events.ts";
import { prunePending } from "./pending.ts";
import type { Recorder } from "./recorder.ts";
import { examineWorktree } from "./shell-changes.ts";

/** Takes baselines, finds shell changes and decides closed turns, for the roots that need it. */
export function settle(recorder: Recorder, { evenInTurn = false } = {}): void {
  for (const ref of recorder.unsettled) {
    const root = sessionByRef(recorder.store, ref)?.root;
    if (root === undefined) continue;
    examineIfDue(recorder, root, evenInTurn);
    decideClosedTurns(recorder, root);
  }
  recorder.unsettled.clear();
}

/** A worktree is looked at before a turn's first command there, and when the commands' turn or task is over. */
function examineIfDue(recorder: Recorder, root: number, evenInTurn: boolean): void {
  const { store } = recorder;
  const runs = unexaminedShells(store).filter((run) => run.root === root);
  if (runs.length === 0) return;
  const { state, context } = sessionByRef(store, root);
  const turn = context.turn?.number ?? 0;
  const covered = baselinesOfTurn(store, root, turn).map(({ worktree }) => worktree);
  for (const [name, group] of Map.groupBy(runs, ({ worktree }) => worktree)) {
    const hasEnded = group.some(({ ended }) => ended !== null);
    const isOver = !IN_TURN.includes(state) || group.some((run) => run.turn !== turn) ||
      // A subagent's own worktree may be removed as soon as it has finished.
      name !== "" && group.every((run) => !IN_TURN.includes(sessionByRef(store, run.session).state));
    const needsBaseline = !covered.includes(name) && group.some((run) => run.turn === turn);
    if (!needsBaseline && !(hasEnded && (isOver || evenInTurn))) continue;
    const worktree = recorder.worktree(name);
    if (worktree) examineWorktree(recorder, worktree, [root]);
    else store.transaction(() => forgetShells(store, root, name, Infinity));
  }
}

/** Calls after a turn's last commit join its checkpoint, unless the turn leaves changes for a later commit. */
function decideClosedTurns(recorder: Recorder, root: number): void {
  const { store } = recorder;
  for (const { number } of closingTurns(store, root)) {
    const left = prunePending(
      recorder,
      allPendingChanges(store).filter((change) => change.root === root && change.turn === number),
    );
    store.transaction(() => {
      const turn = closingTurns(store, root).find((turn) => turn.number === number);
      if (!turn) return;
      setTurnFate(store, root, number, left.length === 0 ? "joined" : "open");
      if (left.length === 0) claimWork(store, turn.checkpoint, root, number);
    });
  }
}
