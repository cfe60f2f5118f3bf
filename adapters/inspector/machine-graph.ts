/** The session machine as a graph, read from its own definition. */
import type { SessionState } from "../../machines/session/events.ts";
import { createSessionMachine } from "../../machines/session/machine.ts";

export interface StateNode {
  name: SessionState;
  description: string;
  initial: boolean;
}

/** All the transitions from one state to another. */
export interface Arrow {
  from: SessionState;
  to: SessionState;
  events: string[];
}

/** The machine's states, and one arrow for each pair of states that it can go between. */
export function machineGraph(): { states: StateNode[]; arrows: Arrow[] } {
  const sessionMachine = createSessionMachine();
  const nodes = Object.values(sessionMachine.states);
  const arrows = nodes.flatMap((node) => {
    const leaving = [...node.transitions.values()].flat().filter(({ target }) => target && target[0] !== node);
    return Array.from(Map.groupBy(leaving, ({ target }) => target![0]!.key), ([to, transitions]) => ({
      from: node.key as SessionState,
      to: to as SessionState,
      events: [...new Set(transitions.map(({ eventType }) => eventType))],
    }));
  });
  const states = nodes.map(({ key, description = "" }) => ({
    name: key as SessionState,
    description,
    initial: key === sessionMachine.config.initial,
  }));
  return { states, arrows };
}

/** The graph as a Mermaid state diagram. */
export function mermaidChart(): string {
  const { states, arrows } = machineGraph();
  const lines = [
    "direction LR",
    ...states.filter(({ initial }) => initial).map(({ name }) => `[*] --> ${name}`),
    ...arrows.map(({ from, to, events }) => `${from} --> ${to}: ${events.join(", ")}`),
  ];
  return ["stateDiagram-v2", ...lines.map((line) => `  ${line}`)].join("\n");
}
