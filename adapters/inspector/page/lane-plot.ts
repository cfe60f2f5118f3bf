/** One lane of the timeline: a bar for each state it was in, and a mark for each entry. */
import { IN_TURN } from "../../../machines/session/events.ts";
import { svg } from "./dom.ts";
import type { Frame } from "./frame.ts";
import type { Model, StepEntry, Track } from "./model.ts";
import { wasTurnedAway } from "./navigation.ts";

const MIDDLE = 13;

/** The marks, back to front, as paths that start at a point on the lane's middle. */
export const MARKS = {
  event: "m0 8v3",
  ignored: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
  turn: "m0 -9v18",
  commit: "m0 -7l7 7l-7 7l-7 -7z",
  refusal: "m0 -7.5l7.5 13h-15z",
};

type Mark = keyof typeof MARKS;

export function lanePlot(model: Model, track: Track, frame: Frame): SVGElement {
  return svg("svg.plot", { "aria-hidden": true }, ...bars(model, track, frame), ...marks(model, track, frame));
}

function bars({ view, times }: Model, { moves }: Track, frame: Frame): SVGElement[] {
  return moves.flatMap((index, position) => {
    const { to } = view.entries[index] as StepEntry;
    const next = moves[position + 1];
    const x = frame.xOf(times[index]!);
    const end = next === undefined ? frame.xOfPlace(1) : frame.xOf(times[next]!);
    if (!IN_TURN.includes(to) || end < 0 || x > frame.width) return [];
    const height = to === "awaiting_subagents" ? 4 : 12;
    return svg("rect.bar", { "data-state": to, x, y: MIDDLE - height / 2, width: Math.max(2, end - x), height, rx: 2 });
  });
}

function marks({ view, times }: Model, track: Track, frame: Frame): SVGElement[] {
  const places = new Map(Object.keys(MARKS).map((mark) => [mark as Mark, new Set<number>()]));
  let turn = 0;
  for (const index of track.entries) {
    const entry = view.entries[index]!;
    let mark: Mark = entry.kind === "commit" || entry.kind === "refusal" ? entry.kind : "event";
    if (entry.kind === "step") {
      if (entry.turn > turn && track.parent === null) mark = "turn";
      else if (wasTurnedAway(entry)) mark = "ignored";
      turn = entry.turn;
    }
    const x = frame.xOf(times[index]!);
    places.get(mark)!.add(x);
  }
  return [...places].filter(([, xs]) => xs.size > 0).map(([mark, xs]) =>
    svg(`path.mark.${mark}`, { d: Array.from(xs, (x) => `M${x + 0.5} ${MIDDLE}${MARKS[mark]}`).join("") })
  );
}
