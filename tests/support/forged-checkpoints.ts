/** Checkpoints as another clone might send them: edited, or not checkpoints at all. */
import { join } from "node:path";
import { writeTrees } from "../../adapters/checkpoints/archive.ts";
import { storePaths } from "../../adapters/store/paths.ts";

/** Replaces files of a commit's checkpoint. `edits` maps a path to a function of its text. Gives the checkpoint's id. */
export function forgeCheckpoint(sandbox, revision, edits) {
  const [{ checkpoint_id: id }] = sandbox.explain(revision);
  const names = sandbox.archive(["ls-tree", "-r", "--name-only", `refs/turnbook/checkpoints/${id.slice(-2)}/${id}`]);
  const files = names.split("\n").map((name) => {
    const text = `${sandbox.checkpointFile(id, name)}\n`;
    return [name, { content: edits[name]?.(text) ?? text }];
  });
  writeTrees(storePaths(join(sandbox.repo, ".git")), new Map([[id, new Map(files)]]));
  return id;
}

/** A clone with the checkpoints and no store, as options for the sandbox's commands. */
export function cloneWithoutStore(sandbox) {
  const cwd = join(sandbox.base, "clone");
  sandbox.git(["clone", "-q", sandbox.repo, cwd]);
  sandbox.must("cp", ["-R", join(sandbox.repo, ".git/turnbook.git"), join(cwd, ".git")]);
  return { cwd };
}
