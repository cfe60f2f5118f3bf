import { findRepository } from "../adapters/git/repository.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";
import { commitMessage, postCommit, prepareCommitMessage } from "../recorder/commits/git-hooks.ts";

/** `hook git <name>`, with the arguments that git gave its hook. */
export async function run(name: string, args: string[]): Promise<void> {
  const repository = findRepository(process.cwd());
  if (!repository || !isEnabled(storePaths(repository.commonDir))) return;
  if (name === "prepare-commit-msg") await prepareCommitMessage(repository, args);
  if (name === "commit-msg") await commitMessage(repository, args);
  if (name === "pre-push") (await import("../recorder/sharing/pre-push.ts")).prePush(repository, args);
  if (name === "post-commit") await postCommit(repository);
}
