/** A view with the indexes that make each move of the cursor a look-up. */
import type { SessionState } from "../../../machines/session/events.ts";
import type { Entry, Lane, SessionSummary, View } from "../view.ts";
import { lastUpTo } from "./search.ts";
import { TimeScale } from "./time-scale.ts";

export type StepEntry = Entry & { kind: "step" };

/** A lane with its place in the tree and its part of the journal. */
export interface Track extends Lane {
  name: string;
  depth: number;
  /** Its entries, as indexes into the journal. */
  entries: number[];
  /** Those of them that changed its state. */
  moves: number[];
}

export interface Model {
  view: View;
  session: SessionSummary;
  /** Each parent before its subagents. */
  tracks: Track[];
  byRef: Map<number, Track>;
  /** Each entry's time. It never falls, though a hook that was applied late keeps its own. */
  times: number[];
  scale: TimeScale;
}

/** Where the reader is looking. */
export interface Focus {
  /** An index into the journal; -1 while that is empty. */
  cursor: number;
  track: Track;
  /** The cursor stays on the newest entry. */
  following: boolean;
}

/** Null where the view shows no session. */
export function modelOf(view: View): Model | null {
  const session = view.sessions.find(({ ref }) => ref === view.heading.shown);
  if (!session) return null;
  const children = Map.groupBy(view.lanes, ({ parent }) => parent);
  const descend = (parent: number | null, depth: number): Track[] =>
    (children.get(parent) ?? []).flatMap((lane) => {
      const name = parent === null ? "Main agent" : lane.description || lane.type || lane.id;
      return [{ ...lane, name, depth, entries: [], moves: [] }, ...descend(lane.ref, depth + 1)];
    });
  const tracks = descend(null, 0);
  const byRef = new Map(tracks.map((track) => [track.ref, track]));
  let latest = 0;
  const times = view.entries.map((entry, index) => {
    const track = byRef.get(entry.session)!;
    track.entries.push(index);
    if (entry.kind === "step" && entry.from !== entry.to) track.moves.push(index);
    return latest = Math.max(latest, entry.at);
  });
  return { view, session, tracks, byRef, times, scale: new TimeScale(times.concat(view.calls.map(([at]) => at))) };
}

/** The last of these journal indexes that is not past the cursor. */
export function latestOf(indexes: number[], cursor: number): number | undefined {
  return indexes[lastUpTo(indexes, cursor)];
}

/** The step that put the focused lane in the state it has at the cursor. */
export function lastMove({ view }: Model, { track, cursor }: Focus): StepEntry | undefined {
  return view.entries[latestOf(track.moves, cursor) ?? -1] as StepEntry | undefined;
}

/** The focused lane's state at the cursor; null before it began. */
export function stateAt(model: Model, focus: Focus): SessionState | null {
  const { track, cursor } = focus;
  if (track.entries.length === 0) return track.state;
  return lastMove(model, focus)?.to ?? (track.entries[0]! <= cursor ? "idle" : null);
}

/** The time at the cursor. At the newest entry it takes in whatever was recorded since. */
export function timeAt({ times }: Model, { cursor }: Focus): number {
  return cursor === times.length - 1 ? Infinity : times[cursor]!;
}
