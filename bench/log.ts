/** Reports over a long history, each beside the git command that does the like. */
import { addHistory } from "./history.ts";
import { Results, rounds } from "./measure.ts";
import { Project } from "./project.ts";
import { printSection } from "./report.ts";

const COMMITS = 1000;

export async function benchLog(): Promise<void> {
  const project = new Project(["claude-code"]);
  await addHistory(project, { sessions: COMMITS, checkpoints: COMMITS });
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
