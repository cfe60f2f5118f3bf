/** Notes when each shell command ran. Commands name no files, so a change is theirs by its time. */
import type { FactOf, Tool } from "../adapters/agents/facts.ts";
import { now } from "../adapters/clock.ts";
import { rootTurn, type Session } from "../adapters/store/sessions.ts";
import {
  baselinesOfTurn,
  type CommitWatch,
  endShells,
  findShell,
  retireShell,
  saveShell,
} from "../adapters/store/shells.ts";
import { rootTurnAt } from "../adapters/store/turns.ts";
import type { Effect } from "../machines/session/events.ts";
import type { Sighting } from "./delivery.ts";
import type { Recorder } from "./recorder.ts";

/** A command that never reported back may have been declined, and what changes much later is the person's. */
const LONGEST_CUT_OFF_MS = 2 * 60_000;

const DETACHES = /(?<![&>|])&(?![&>])|\b(nohup|setsid|disown)\b/;
const PUSHES = /\bgit\b[^;&|\n]*(?<!stash)\spush\b(?![^;&|\n]*\s(--dr|-n\b))/;

export function startShell(recorder: Recorder, session: Session, { key, shell }: Tool, sighting: Sighting): void {
  const { worktree, fileTime: started, heads } = sighting;
  if (!shell || worktree === null) return;
  const background = Number(!!shell.background || DETACHES.test(shell.command));
  // The person may commit in another terminal meanwhile, but that runs git's hooks if the agent's commits would.
  const isRunner = !!shell.skipsGitHooks || /commit|\bgit\b/.test(shell.command);
  const pushesUnheard = !!shell.skipsGitHooks && PUSHES.test(shell.command);
  const turn = rootTurnAt(recorder.store, session.root, recorder.now);
  // Some agents give no ids or reuse them, and what changes between two commands is neither's.
  retireShell(recorder.store, session.ref, key ?? "");
  saveShell(recorder.store, {
    session: session.ref,
    key: key ?? "",
    worktree,
    turn,
    started,
    ended: null,
    background,
    watch: heads && JSON.stringify({ ...heads, isRunner, pushesUnheard, at: recorder.now } satisfies CommitWatch),
  });
  recorder.unsettled.add(session.root);
}

/** `sighting` is null where only the transcript tells of the end, as for a command that was denied. */
export function finishShell(
  recorder: Recorder,
  session: Session,
  fact: FactOf<"tool_end">,
  sighting: Sighting | null,
): void {
  const { store } = recorder;
  const { key, shell } = fact.tool;
  if (sighting ? !shell : key === null) return;
  const run = findShell(store, session.ref, key ?? "");
  const ended = sighting?.startedAt ?? fact.at ?? Date.now();
  if (run) {
    if (!run.background && (sighting || run.ended === null)) saveShell(store, { ...run, ended });
  } else if (sighting && sighting.worktree !== null) {
    // Its start went unheard, or it has outlived its turn. It began no earlier than the session's previous sign of life.
    const started = ended - Math.min(Math.max(recorder.now - session.lastAt, 0), LONGEST_CUT_OFF_MS);
    const turn = rootTurn(store, session);
    saveShell(store, {
      session: session.ref,
      key: key ?? "",
      worktree: sighting.worktree,
      turn,
      started,
      ended,
      background: 0,
      watch: null,
    });
  }
  recorder.unsettled.add(session.root);
}

/** Ends a session's open runs with its turn. */
export function closeShells(
  recorder: Recorder,
  session: Session,
  turn: number,
  how: (Effect & { type: "closeTurn" })["how"],
): void {
  const { store } = recorder;
  // Files go by the wall clock, and a spooled hook closed the turn some time ago.
  const ended = Date.now() - Math.max(now() - recorder.now, 0);
  endShells(store, session.ref, ended, how === "cut_off" ? LONGEST_CUT_OFF_MS : Infinity);
  if (how !== "again" || session.parent !== null) return;
  // An agent that stops again has been at work since it last stopped, without our hearing of it.
  for (const { worktree, at } of baselinesOfTurn(store, session.ref, turn)) {
    saveShell(store, {
      session: session.ref,
      key: `again:${worktree}`,
      worktree,
      turn,
      started: at - 10,
      ended,
      background: 1,
      watch: null,
    });
  }
}
