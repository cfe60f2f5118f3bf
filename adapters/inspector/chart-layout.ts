/** Places the machine's states, arrows and labels so that none overlaps another. */
import ELK, { type ElkLabel, type ElkNode, type ElkShape } from "elkjs/lib/elk.bundled.js";
import { type Arrow, machineGraph, type StateNode } from "./machine-graph.ts";

export interface Point {
  x: number;
  y: number;
}

/** A rectangle, by its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Chart {
  width: number;
  height: number;
  states: (StateNode & Box)[];
  arrows: (Arrow & { points: Point[]; label: Box & { lines: string[] } })[];
}

/** The page's fonts are not known here, so text is measured generously by its length. */
const STATE_CHARACTER = 7.4;
const LABEL_CHARACTER = 5.6;
const LABEL_LINE = 13;
const LABEL_COLUMNS = 11;

const OPTIONS = {
  "elk.algorithm": "layered",
  "elk.direction": "RIGHT",
  "elk.padding": "[top=8,left=20,bottom=8,right=4]",
  "elk.layered.cycleBreaking.strategy": "MODEL_ORDER",
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
  "elk.layered.thoroughness": "100",
  "elk.layered.spacing.nodeNodeBetweenLayers": "10",
  "elk.layered.spacing.edgeNodeBetweenLayers": "11",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "6",
  "elk.spacing.nodeNode": "10",
  "elk.spacing.edgeNode": "12",
  "elk.spacing.edgeEdge": "9",
};

/** Each arrow meets its state on a side, and needs this much of it. */
const ARROW_ROOM = 16;

/** The statechart, laid out from left to right in the order in which the machine declares its states. */
export async function layOutChart(): Promise<Chart> {
  const { states, arrows } = machineGraph();
  const height = ARROW_ROOM * states.length;
  const graph: ElkNode = {
    id: "chart",
    layoutOptions: OPTIONS,
    children: states.map(({ name }) => ({ id: name, width: name.length * STATE_CHARACTER + 16, height })),
    edges: arrows.map(({ from, to, events }) => ({
      id: `${from} ${to}`,
      sources: [from],
      targets: [to],
      labels: [labelOf(wrapped(events))],
    })),
  };
  const placed = await new ELK().layout(graph);
  return {
    width: placed.width!,
    height: placed.height!,
    states: states.map((state, index) => ({ ...state, ...boxOf(placed.children![index]!) })),
    arrows: arrows.map((arrow, index) => {
      const { sections, labels } = placed.edges![index]!;
      const { startPoint, bendPoints = [], endPoint } = sections![0]!;
      const label = { ...boxOf(labels![0]!), lines: wrapped(arrow.events) };
      return { ...arrow, points: [startPoint, ...bendPoints, endPoint], label };
    }),
  };
}

function boxOf({ x = 0, y = 0, width = 0, height = 0 }: ElkShape): Box {
  return { x: x + width / 2, y: y + height / 2, width, height };
}

function labelOf(lines: string[]): ElkLabel {
  return {
    text: lines.join("\n"),
    width: Math.max(...lines.map((line) => line.length)) * LABEL_CHARACTER + 6,
    height: lines.length * LABEL_LINE,
    layoutOptions: { "elk.edgeLabels.inline": "true" },
  };
}

function wrapped(events: string[]): string[] {
  const lines: string[] = [];
  for (const event of events) {
    const joined = `${lines.at(-1)}, ${event}`;
    if (lines.length > 0 && joined.length <= LABEL_COLUMNS) lines[lines.length - 1] = joined;
    else lines.push(event);
  }
  return lines;
}
