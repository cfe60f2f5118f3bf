/** Every agent's hooks, and the budget's, on small inputs. */
import { randomUUID } from "node:crypto";
import { AGENT_NAMES } from "../adapters/agents/list.ts";
import { appendCall, hook, startChild, transcriptOf, turn } from "./agents/claude-code.ts";
import { rarerEvents } from "./agents/rarer-events.ts";
import { Results, rounds } from "./measure.ts";
import { type HookCall, Project } from "./project.ts";
import { againstFloor, printSection } from "./report.ts";

const ROUNDS = 60;

function printHooks(title: string, results: Results): void {
  printSection(title, Array.from(results, ([name, series]) => againstFloor(name, series, 4, 50)));
}

export async function benchHooks(): Promise<void> {
  const results = new Results();
  for (const agent of AGENT_NAMES) {
    const { turn } = await import(`./agents/${agent}.ts`) as { turn(session: object): HookCall[] };
    const project = new Project([agent]);
    const session = project.session(randomUUID());
    rounds(ROUNDS, () => project.fire(agent, turn(session), results));
    rounds(ROUNDS / 2, () => {
      const calls = turn(project.session(randomUUID()));
      const { start, end } = rarerEvents(agent, calls);
      project.fire(agent, start, results);
      project.fire(agent, calls.slice(0, 2));
      project.fire(agent, end, results);
    });
    project.requireNoFaults();
  }
  printHooks("Agent hooks", results);
}

/** Hooks of a session that has this many subagents running, each 20 calls in, under a budget. */
export function benchSubagents(children: number, maxSpawns: number): void {
  const project = new Project(["claude-code"]);
  project.turnbook("budget", "set", "--max-cost", "100000", "--max-spawns", String(maxSpawns));
  const session = project.session(randomUUID());
  project.fire("claude-code", turn(session).slice(0, 3));
  for (let child = 0; child < children; child++) project.fire("claude-code", startChild(session, `child${child}`, 20));

  const results = new Results();
  rounds(ROUNDS, (round) => {
    // One of the others has made a call since the last hook.
    const before = () => appendCall(transcriptOf(session, `child${round % children}`));
    const child = `short${round}`;
    const stops = [hook(session, "SubagentStop", {}, child), { ...hook(session, "Stop"), label: "Stop, pausing" }];
    project.fire(
      "claude-code",
      [...startChild(session, child, 1).map((call) => ({ before, ...call })), ...stops],
      results,
    );
  });
  for (let child = 0; child < children; child++) {
    project.fire("claude-code", [hook(session, "SubagentStop", {}, `child${child}`)]);
  }
  rounds(ROUNDS, () => {
    const wake = hook(session, "PreToolUse", { tool_name: "Read", tool_use_id: randomUUID() });
    project.fire("claude-code", [wake]);
    project.fire(
      "claude-code",
      [{ ...hook(session, "Stop"), label: "Stop, closing after all have finished" }],
      results,
    );
  });
  project.requireNoFaults();
  printHooks(`Under a budget, ${children} of ${maxSpawns} subagents running`, results);
}

export function benchIdleHook(): void {
  const project = new Project([]);
  const elsewhere = new Project(["claude-code"]);
  project.env.HOME = elsewhere.home;
  const results = new Results();
  rounds(ROUNDS, () => project.fire("claude-code", [hook(project.session("s"), "Stop")], results));
  printHooks("In a repository that is not enabled", results);
}
