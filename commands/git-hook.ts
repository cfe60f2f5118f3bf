import { hookRepository, type Repository } from "../adapters/git/repository.ts";
import type { GitHook } from "../adapters/install/git-hook-script.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";

type Handler = (repository: Repository, args: string[]) => void | Promise<void>;

/** Each hook loads only its own code. */
const HOOKS: Record<GitHook, () => Promise<Handler>> = {
  "prepare-commit-msg": async () => (await import("../recorder/git-hooks/prepare-commit-msg.ts")).prepareCommitMessage,
  "commit-msg": async () => (await import("../recorder/git-hooks/commit-msg.ts")).commitMessage,
  "post-commit": async () => (await import("../recorder/git-hooks/post-commit.ts")).postCommit,
  "post-rewrite": async () => (await import("../recorder/git-hooks/post-rewrite.ts")).postRewrite,
  "pre-push": async () => (await import("../recorder/git-hooks/pre-push.ts")).prePush,
};

/** `hook git <name>`, with the arguments that git gave its hook. */
export async function run(name: string, args: string[]): Promise<void> {
  const repository = hookRepository();
  if (!repository || !isEnabled(storePaths(repository.commonDir)) || !Object.hasOwn(HOOKS, name)) return;
  await (await HOOKS[name as GitHook]())(repository, args);
}
