/** Sessions that are long in turns and in calls, beside short ones. All run under a budget. */
import { randomUUID } from "node:crypto";
import { AGENT_NAMES, type AgentName } from "../adapters/agents/list.ts";
import { appendCall, hook, startChild, transcriptOf, turn as claudeTurn } from "./agents/claude-code.ts";
import { Results, rounds } from "./measure.ts";
import { type HookCall, Project } from "./project.ts";
import { printSection, type Row } from "./report.ts";

const ROUNDS = 30;
const TURNS = 5000;

/** These make a transcript of 100 MB. */
const CALLS = 18_000;
const CALL_MS = 3000;

function trialFor(agent: AgentName) {
  const project = new Project([agent]);
  project.turnbook("budget", "set", "--max-cost", "100000");
  return { project, session: project.session(randomUUID()), results: new Results() };
}

type Trial = ReturnType<typeof trialFor>;

function compare([short, long]: Trial[], round: (trial: Trial) => void): Row[] {
  rounds(ROUNDS, () => [short!, long!].forEach(round));
  long!.project.requireNoFaults();
  return Array.from(long!.results, ([name, series]) => {
    return { name, series, ratio: series.median / short!.results.get(name)!.median, of: "short", goal: 1.2 };
  });
}

async function manyTurns(agent: AgentName): Promise<Row[]> {
  const { turn } = await import(`./agents/${agent}.ts`) as { turn(session: object): HookCall[] };
  const trials = [0, TURNS].map((turns) => {
    const trial = trialFor(agent);
    for (let number = 0; number < turns; number++) for (const call of turn(trial.session)) call.before?.();
    trial.project.fire(agent, turn(trial.session));
    trial.project.commit();
    return trial;
  });
  return compare(trials, ({ project, session, results }) => {
    project.fire(agent, turn(session), results);
    results.add(`${agent} status`, project.turnbook("status"));
    results.add(`${agent} commit`, project.commit());
    results.add(`${agent} explain`, project.turnbook("explain"));
  });
}

function manyCalls(): Row[] {
  const trials = [20, CALLS].map((calls) => {
    const trial = trialFor("claude-code");
    const { project, session } = trial;
    for (let left = calls; left > 0; left--) appendCall(transcriptOf(session, "child"), 1, Date.now() - left * CALL_MS);
    project.fire("claude-code", [...claudeTurn(session).slice(0, 3), ...startChild(session, "child", 1)]);
    return trial;
  });
  return compare(trials, ({ project, session, results }) => {
    const before = () => appendCall(transcriptOf(session, "child"));
    const tool = { tool_name: "Read", tool_use_id: randomUUID() };
    const calls = ["PreToolUse", "PostToolUse"].map((event) => ({ ...hook(session, event, tool, "child"), before }));
    project.fire("claude-code", calls, results);
    results.add("status", project.turnbook("status"));
  });
}

export async function benchLong(): Promise<void> {
  const rows: Row[] = [];
  for (const agent of AGENT_NAMES) rows.push(...await manyTurns(agent));
  printSection(`A session of ${TURNS} turns`, rows);
  printSection(`A subagent of ${CALLS} calls`, manyCalls());
}
