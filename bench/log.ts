/** Reports over a long history, each beside the git command that does the like. */
import { listCheckpoints } from "../adapters/checkpoints/archive.ts";
import { storePaths } from "../adapters/store/paths.ts";
import { addHistory } from "./history.ts";
import { Results, rounds, run } from "./measure.ts";
import { Project } from "./project.ts";
import { printSection } from "./report.ts";

const COMMITS = 1000;
const FILES = 300;
const FILES_PER_COMMIT = 3;
const LINES_PER_FILE = 200;
const LINES_PER_CHANGE = 10;

/** Adds a commit for each checkpoint, in one run of git. */
function addCommits(project: Project, checkpoints: string[]): void {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const line = (at: number, version: number) => `export const value${at} = compute(${at}, ${version});\n`;
  const files = Array.from({ length: FILES }, () => Array.from({ length: LINES_PER_FILE }, (_, at) => line(at, 0)));
  const stream = checkpoints.map((id, number) => {
    const changes = Array.from({ length: FILES_PER_COMMIT }, (_, offset) => {
      const file = (number * FILES_PER_COMMIT + offset) % FILES;
      const start = number * 7 % (LINES_PER_FILE - LINES_PER_CHANGE);
      for (let at = start; at < start + LINES_PER_CHANGE; at++) files[file]![at] = line(at, number);
      return `M 100644 inline src/area${file % 20}/part${file}.ts\n${data(files[file]!.join(""))}`;
    });
    return `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + number} +0000\n` +
      data(`Change part ${number}\n\nTurnbook-Checkpoint: ${id}\n`) +
      (number === 0 ? "from refs/heads/main^0\n" : "") + changes.join("");
  });
  run(["git", "fast-import", "--quiet"], project, stream.join(""));
  project.git("reset", "-q", "--hard");
}

export async function benchLog(): Promise<void> {
  const project = new Project(["claude-code"]);
  await addHistory(project, { sessions: COMMITS, checkpoints: COMMITS });
  addCommits(project, listCheckpoints(storePaths(`${project.cwd}/.git`)));
  const { total } = JSON.parse(project.turnbook("log", "--json").stdout);
  const { matches } = JSON.parse(project.turnbook("search", "part 999", "--json").stdout);
  if (total.checkpoints !== COMMITS || matches.length !== 1) throw new Error("the reports missed checkpoints");

  const commands = [["log"], ["log", "--json"], ["log", "--format", "markdown"], ["search", "part 999"]];
  const results = new Results();
  rounds(15, () => {
    results.add("git log --stat", project.git("log", "--stat"));
    for (const args of commands) results.add(args.join(" "), project.turnbook(...args));
  });
  const git = results.get("git log --stat")!.median;
  printSection(
    "1,000 linked commits",
    Array.from(results, ([name, series]) => (
      { name, series, ratio: series.median / git, of: "git log --stat", goal: name.startsWith("log") ? 5 : undefined }
    )),
  );
}
