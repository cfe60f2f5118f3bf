/** Where Entire keeps its checkpoints in the user's repository. Nothing here writes. */
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { ENTIRE_ID } from "./format.ts";

const BRANCH = "entire/checkpoints/v1";

/** The commits that hold Entire's checkpoints. */
export interface EntireRefs {
  /** The tips of its branch: the local one first, then each remote's. Any of them may lack a checkpoint. */
  branches: string[];
  /** The checkpoints that have a ref of their own. */
  byId: Map<string, string>;
}

/** Finds the branches, and the refs of these checkpoints or of all. */
export function entireRefs({ root }: Repository, ids?: string[]): EntireRefs {
  const own = ids && ids.length <= 100
    ? ids.map((id) => `refs/entire/checkpoints/${id.slice(-2)}/${id}`)
    : ["refs/entire/checkpoints"];
  const patterns = [`refs/heads/${BRANCH}`, `refs/remotes/*/${BRANCH}`, ...own];
  const refs: EntireRefs = { branches: [], byId: new Map() };
  const listing = git(["for-each-ref", "--format=%(objectname) %(refname)", ...patterns], { cwd: root });
  for (const [, oid, name] of listing.matchAll(/^(\w+) (.+)$/gm)) {
    const id = name!.slice(name!.lastIndexOf("/") + 1);
    if (name!.endsWith(BRANCH)) refs.branches.push(oid!);
    else if (ENTIRE_ID.test(id)) refs.byId.set(id, oid!);
  }
  return refs;
}

/** The places where a checkpoint's tree may be, each as the start of an object name for its files. */
export function placesOf({ branches, byId }: EntireRefs, id: string): string[] {
  const onBranches = [...new Set(branches)].map((tip) => `${tip}:${id.slice(0, 2)}/${id.slice(2)}/`);
  return byId.has(id) ? [`${byId.get(id)}:`, ...onBranches] : onBranches;
}

/** The ids of all of Entire's checkpoints in this clone. */
export function listEntireCheckpoints(repository: Repository): string[] {
  const { branches, byId } = entireRefs(repository);
  const onBranches = [...new Set(branches)].flatMap((tip) => {
    const folders = git(["ls-tree", "-r", "-d", "-z", "--name-only", tip], { cwd: repository.root }).split("\0");
    return folders.filter((path) => /^[0-9a-f]{2}\/[0-9a-f]{10}$/.test(path)).map((path) => path.replace("/", ""));
  });
  return [...new Set([...onBranches, ...byId.keys()])];
}
