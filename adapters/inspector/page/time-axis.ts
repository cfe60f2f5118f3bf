import { svg } from "./dom.ts";
import { clock, day } from "./format.ts";
import type { Frame } from "./frame.ts";

const LABEL_ROOM = 104;
const STEPS_MS = [10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 9e5, 18e5, 36e5];

/** Round times with room between their labels. None falls in a folded silence. */
export function axisLabels(frame: Frame): SVGElement[] {
  const { scale, width } = frame;
  const edges = [0, ...scale.folds.flat(), 1].map((place) => scale.timeAt(place));
  const [first, last] = [frame.timeAt(0), frame.timeAt(width)];
  const stretches = edges.flatMap((at, index) =>
    index % 2 ? [] : { from: Math.max(at, first), to: Math.min(edges[index + 1]!, last) }
  ).filter(({ from, to }) => from < to);
  const shownMs = stretches.reduce((sum, { from, to }) => sum + to - from, 0);
  const step = STEPS_MS.find((ms) => ms / shownMs * width >= LABEL_ROOM) ?? STEPS_MS.at(-1)!;
  const spansDays = day(edges[0]!) !== day(edges.at(-1)!);
  const labels: SVGElement[] = [];
  let free = 0;
  for (const { from, to } of stretches) {
    for (let at = Math.ceil(from / step) * step; at <= to; at += step) {
      const x = frame.xOf(at);
      if (x < free || x > width - LABEL_ROOM * 0.7) continue;
      free = x + LABEL_ROOM * 0.9;
      const time = step < 1e3 ? clock(at) + (at % 1e3 / 1e3).toFixed(2).slice(1) : clock(at);
      const text = (spansDays ? `${day(at)} ` : "") + (step < 6e4 ? time : time.slice(0, -3));
      labels.push(svg("g", {}, svg("path", { d: `M${x + 0.5} 8V26` }), svg("text", { x: x + 5, y: 17 }, text)));
    }
  }
  return labels;
}
