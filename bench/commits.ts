/** Hooks, commits and commands in a small project, and the same beside a long history and in a large tree. */
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { appendCall, hook, transcriptOf, turn } from "./agents/claude-code.ts";
import { addCommits, addHistory } from "./history.ts";
import { once, Results, rounds, type Sample } from "./measure.ts";
import { Project } from "./project.ts";
import { againstFloor, printSection, type Row, verdict } from "./report.ts";

const ROUNDS = 30;

const GOALS: Record<string, number> = {
  "linked commit, added": 15,
  "idle commit, added": 3,
  "status": 10,
  "explain": 10,
};

/** Commands whose answer does not grow with history. */
const COMMANDS = [["status"], ["explain"], ["explain", "--transcript"], ["log", "HEAD~1..HEAD"]];

/** Commands that list or search all of it. */
const LISTINGS = [
  ["sessions"],
  ["usage"],
  ["budget"],
  ["log"],
  ["blame", "values.ts"],
  ["search", "green"],
  ["prices"],
  ["doctor"],
  ["prune", "--older-than", "30d", "--dry-run"],
];

/** A project, with a twin that has no Turnbook to take git's own time from. */
class Trial {
  readonly project = new Project(["claude-code"]);
  readonly twin = new Project([]);
  readonly session = this.project.session(randomUUID());
  readonly results = new Results();

  round(): void {
    const { project, results, session } = this;
    project.fire("claude-code", turn(session), results);
    results.add("linked commit, added", this.addedToCommit());
    for (const args of COMMANDS) results.add(args.join(" "), project.turnbook(...args));
    results.add("amended commit, added", this.addedToCommit("--amend"));
  }

  addedToCommit(...options: string[]): Sample {
    this.twin.write("values.ts", `${randomUUID()}\n`);
    const plain = this.twin.commit(...options);
    const sample = this.project.commit(...options);
    return { ...sample, ms: sample.ms - plain.ms };
  }

  finish(): void {
    const { project, results, session } = this;
    rounds(5, () => {
      for (const args of LISTINGS) results.add(args.join(" "), project.turnbook(...args));
    });
    if (!project.turnbook("explain").stdout.includes("values.ts")) throw new Error("the commit was not linked");
    once(() => results.add("export --no-check", project.turnbook("export", session.id, "--no-check")));
    rounds(10, () => {
      project.commit();
      results.add("attach", project.turnbook("attach", session.id));
      results.add("budget add", project.turnbook("budget", "add", "1", "--session", session.id));
    });
    project.fire("claude-code", [hook(session, "SessionEnd")]);
    rounds(ROUNDS, () => {
      project.write("values.ts", `${randomUUID()}\n`);
      results.add("idle commit, added", this.addedToCommit());
    });
    project.requireNoFaults();
  }
}

export async function benchCommits(): Promise<void> {
  const [small, large] = [new Trial(), new Trial()];
  await addHistory(large.project, { sessions: 10_000, checkpoints: 5000 });
  addCommits(large.twin, Array.from({ length: 5000 }, () => "none"));
  const transcript = transcriptOf(large.session);
  do appendCall(transcript, 10); while (statSync(transcript).size < 100e6);
  const first = new Results();
  once(() => {
    large.project.fire("claude-code", turn(large.session).slice(0, 1), first);
    large.project.fire("claude-code", turn(large.session));
    first.add("commit", large.addedToCommit());
  });

  rounds(ROUNDS, () => {
    for (const trial of [small, large]) trial.round();
  });
  for (const trial of [small, large]) trial.finish();

  const isHook = (name: string) => name.startsWith("claude-code");
  printSection(
    "Commits and commands",
    [...small.results].filter(([name]) => !isHook(name)).map(([name, series]) =>
      againstFloor(name, series, GOALS[name])
    ),
  );
  printSection("With 10,000 sessions, 5,000 checkpoints, a 100 MB transcript", [
    ...Array.from(large.results, ([name, series]): Row => {
      const goal = isHook(name) || name in GOALS ? 1.2 : undefined;
      return { name, series, ratio: series.median / small.results.get(name)!.median, of: "small", goal };
    }),
    ...Array.from(first, ([name, series]) => againstFloor(`${name}, taking in all 100 MB`, series)),
  ]);
}

/** A turn that runs a shell command may add two `git status`: before its first command, and at its end. */
export function benchTree(tracked: number, ignored: number): void {
  const trial = new Trial();
  const { project, twin, session, results } = trial;
  for (const place of [project, twin]) {
    for (let file = 0; file < tracked; file++) {
      place.write(`src/${file % 500}/${file}.ts`, `export const n = ${file};\n`);
    }
    place.write(".gitignore", "build/\n");
    place.commit();
  }
  for (let file = 0; file < ignored; file++) project.write(`build/${file % 2000}/${file}.js`, "");

  const shell = new Results();
  rounds(ROUNDS, () => {
    project.fire("claude-code", turn(session), results);
    results.add("linked commit, added", trial.addedToCommit());
    project.fire(
      "claude-code",
      turn(session, "shell").map((call) => ({ ...call, label: `${call.event}, shell` })),
      shell,
    );
    shell.add("linked commit, shell, added", trial.addedToCommit());
    results.add("git status", project.git("--no-optional-locks", "status", "--porcelain", "-uall"));
  });
  project.requireNoFaults();

  // The goal allows the turn as a whole its two runs of git status.
  const turnHooks = [...shell].filter(([name]) => !name.includes("commit")).map(([, series]) => series);
  const inHooks = turnHooks.reduce((sum, { median }) => sum + median, 0) - 2 * results.get("git status")!.median;
  const floors = turnHooks.reduce((sum, { floor }) => sum + floor, 0);
  const goalOf = (name: string) =>
    name.includes("commit") ? 15 : /status|Pre.*shell|Stop, shell/.test(name) ? undefined : 4;
  printSection(
    `With ${tracked} tracked and ${ignored} ignored files`,
    [...results, ...shell].map(([name, series]) => againstFloor(name, series, goalOf(name))),
  );
  const ratio = inHooks / floors;
  console.log(
    `The shell turn's hooks, less two git status: ${ratio.toFixed(2)} × floor each; goal 4, ${verdict(ratio <= 4)}`,
  );
}
