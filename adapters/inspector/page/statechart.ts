/** The session machine, with the selected lane's state and the transition that led there lit. */
import type { Chart, Point } from "../chart-layout.ts";
import { card, html, markCurrent, show, svg } from "./dom.ts";
import { clock } from "./format.ts";
import { type Focus, lastMove, type Model, stateAt } from "./model.ts";
import type { Panel } from "./panel.ts";
import { stateLabel } from "./state-label.ts";

const CORNER = 7;

export function statechart(chart: Chart): Panel {
  const arrows = new Map(chart.arrows.map((arrow) => [`${arrow.from} ${arrow.to}`, arrowShape(arrow)]));
  const states = new Map(chart.states.map((state) => [state.name, stateShape(state)]));
  const arrowLayer = svg("g", {}, ...arrows.values());
  const stateLayer = svg("g", {}, ...states.values());
  const picture = svg("svg", { viewBox: `0 0 ${chart.width} ${chart.height}`, role: "img" }, arrowLayer, stateLayer);
  picture.setAttribute("aria-label", `The session machine's states: ${[...states.keys()].join(", ")}`);
  const lane = html("span.aside");
  const caption = html("footer");

  function point(model: Model, focus: Focus): void {
    const state = stateAt(model, focus);
    const move = lastMove(model, focus);
    const arrow = move && arrows.get(`${move.from} ${move.to}`);
    markCurrent(stateLayer, state ? states.get(state) : undefined);
    // Drawn last, the lit arrow runs over the others.
    if (markCurrent(arrowLayer, arrow) && arrow) arrowLayer.append(arrow);
    lane.textContent = focus.track.name;
    show(caption, [
      state ? stateLabel(state) : "Not started yet at this step.",
      html("span.description", {}, chart.states.find(({ name }) => name === state)?.description),
      move && html("span.since", {}, `Since ${clock(move.at)}, by `, html("code", {}, move.event.type)),
    ]);
  }

  return { element: card("statechart", "State machine", [lane], picture, caption), point };
}

function stateShape({ name, description, initial, x, y, width, height }: Chart["states"][number]): SVGElement {
  return svg(
    "g.node",
    { "data-state": name, transform: `translate(${x} ${y})` },
    svg("title", {}, description),
    initial && svg("path.start", { d: `M${-width / 2} 0h-8a3 3 0 1 0 -6 0a3 3 0 1 0 6 0` }),
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 9 }),
    svg("text", {}, name),
  );
}

function arrowShape({ from, to, events, points, label }: Chart["arrows"][number]): SVGElement {
  const [before, tip] = points.slice(-2) as [Point, Point];
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x) * 180 / Math.PI;
  const top = label.y - label.height / 2;
  const lineHeight = label.height / label.lines.length;
  return svg(
    "g.arrow",
    { "data-from": from, "data-state": to },
    svg("title", {}, `${from} → ${to}: ${events.join(", ")}`),
    svg("path.shaft", { d: curveThrough(points) }),
    svg("path.tip", { d: "M0 0l-7 -3v6z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }),
    svg("rect", { x: label.x - label.width / 2, y: top, width: label.width, height: label.height, rx: 3 }),
    ...label.lines.map((line, index) => svg("text", { x: label.x, y: top + (index + 0.5) * lineHeight }, line)),
  );
}

/** A path through the points, with its corners rounded. */
function curveThrough(points: Point[]): string {
  const near = (corner: Point, other: Point) => {
    const part = Math.min(0.5, CORNER / (Math.hypot(other.x - corner.x, other.y - corner.y) || 1));
    return `${corner.x + (other.x - corner.x) * part} ${corner.y + (other.y - corner.y) * part}`;
  };
  const corners = points.slice(1, -1).map((corner, index) =>
    `L${near(corner, points[index]!)}Q${corner.x} ${corner.y} ${near(corner, points[index + 2]!)}`
  );
  return `M${points[0]!.x} ${points[0]!.y}${corners.join("")}L${points.at(-1)!.x} ${points.at(-1)!.y}`;
}
