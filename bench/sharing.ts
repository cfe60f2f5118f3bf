/** Pushing, fetching, resuming and rebuilding, with a few checkpoints and with thousands. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { storePaths } from "../adapters/store/paths.ts";
import { addHistory } from "./history.ts";
import { once, Results, rounds } from "./measure.ts";
import { Project } from "./project.ts";
import { againstFloor, printSection } from "./report.ts";

export async function benchSharing(checkpoints: number): Promise<void> {
  const author = new Project(["claude-code"]);
  await addHistory(author, { sessions: checkpoints, checkpoints });
  const remote = join(author.home, "remote.git");
  author.git("init", "-q", "--bare", "-b", "main", remote);
  const teammate = new Project([]);
  for (const project of [author, teammate]) project.git("remote", "add", "origin", remote);
  author.git("push", "-q", "origin", "main");
  teammate.git("fetch", "-q", "origin");
  teammate.git("reset", "-q", "--hard", "origin/main");
  teammate.turnbook("enable", "--agent", "claude-code");

  const results = new Results();
  once(() => {
    results.add("sync, pushing them all", author.turnbook("sync", "--remote", "origin"));
    results.add("sync, fetching them all", teammate.turnbook("sync", "--remote", "origin"));
  });
  rounds(10, (round) => {
    results.add("sync, with nothing new", teammate.turnbook("sync"));
    results.add("resume", teammate.turnbook("resume", `HEAD~${round}`));
    results.add("budget check, all commits", teammate.turnbook("budget", "check", "--max-cost", "100000"));
  });
  rounds(10, (round) => {
    const push = () => author.git("push", "-q", "origin", `HEAD:refs/heads/topic${round}`);
    const plain = author.git("push", "-q", "--no-verify", "origin", `HEAD:refs/heads/plain${round}`);
    const sample = push();
    results.add("push, added", { ...sample, ms: sample.ms - plain.ms });
    // It waits for the one that the push started.
    author.turnbook("sync");
  });
  once(() => {
    rmSync(storePaths(join(author.cwd, ".git")).database);
    results.add("doctor --fix, rebuilding", author.turnbook("doctor", "--fix"));
    results.add("prune", teammate.turnbook("prune", "--older-than", "1h", "--checkpoints"));
  });
  printSection(
    `Sharing ${checkpoints} checkpoints`,
    Array.from(results, ([name, series]) => againstFloor(name, series)),
  );
}
