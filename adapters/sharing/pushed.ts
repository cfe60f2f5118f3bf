/** Which of the user's commits have left the machine. */
import { listCommits } from "../git/commits.ts";
import { checkpointsIn } from "../git/message.ts";
import type { Repository } from "../git/repository.ts";
import { git, tryGit } from "../git/run.ts";
import { inManner } from "./manner.ts";

/** Those of the commits that a remote-tracking branch holds, or one of `tips`, which are known to be pushed. */
export function pushedAmong({ root }: Repository, commits: string[], tips: string[] = []): Set<string> {
  if (commits.length === 0) return new Set();
  const lines = (args: string[], names: string[]) =>
    git(args, { cwd: root, input: `${names.join("\n")}\n` }).split("\n");
  const present = lines(["cat-file", "--batch-check=%(objectname) %(objecttype)"], commits)
    .filter((line) => line.endsWith(" commit")).map((line) => line.split(" ")[0]!);
  const unpushed = lines(["rev-list", "--stdin", "--not", "--remotes"], [...present, ...tips.map((tip) => `^${tip}`)]);
  return new Set(present).difference(new Set(unpushed));
}

/** The checkpoints that pushed commits since that time name, as a forge's squash does after its branch is gone. */
export function namedByPushed(repository: Repository, since: number): Set<string> {
  const options = ["--remotes", `--since=${new Date(since).toISOString()}`, "-i", "--grep=Turnbook-Checkpoint:"];
  return new Set(listCommits(repository, [], options).flatMap(({ message }) => checkpointsIn(message)));
}

/** The commits that a finished push did deliver, of those that git told its pre-push hook about. */
export function deliveredTips(repository: Repository, url: string, announcement: string): string[] {
  const updates = announcement.split("\n").map((line) => line.split(" ").slice(-3))
    .flatMap(([commit, ref]) => commit && ref && /^(?!0+$)[0-9a-f]+$/.test(commit) ? [{ commit, ref }] : []);
  const tips = updates.map(({ commit }) => commit);
  const tracked = pushedAmong(repository, tips);
  if (tips.every((tip) => tracked.has(tip))) return tips;
  // Tags, and pushes to a bare URL, leave no trace here.
  const listing = tryGit(["ls-remote", "--", url], inManner("background", { cwd: repository.root })).stdout.toString();
  const there = new Set(listing.split("\n"));
  return updates.filter(({ commit, ref }) => tracked.has(commit) || there.has(`${commit}\t${ref}`))
    .map(({ commit }) => commit);
}
