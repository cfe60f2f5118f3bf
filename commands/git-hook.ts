import { readFileSync } from "node:fs";
import { hookRepository } from "../adapters/git/repository.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";
import { commitMessage, postCommit, postRewrite, prepareCommitMessage } from "../recorder/commits/git-hooks.ts";

/** `hook git <name>`, with the arguments that git gave its hook. */
export async function run(name: string, args: string[]): Promise<void> {
  const repository = hookRepository();
  if (!repository || !isEnabled(storePaths(repository.commonDir))) return;
  if (name === "prepare-commit-msg") await prepareCommitMessage(repository, args);
  if (name === "commit-msg") await commitMessage(repository, args);
  if (name === "pre-push") (await import("../recorder/sharing/pre-push.ts")).prePush(repository, args);
  if (name === "post-commit") await postCommit(repository);
  if (name === "post-rewrite") await postRewrite(repository, args, readFileSync(0, "utf8"));
}
