import { join, resolve, sep } from "node:path";
import { Failure } from "../failure.ts";
import { realPath, type Repository } from "../git/repository.ts";
import { tryGit } from "../git/run.ts";
import { readText } from "../text-file.ts";
import { home } from "../user-folders.ts";
import { relayFolder } from "./git-hook-relay.ts";

/** Where a worktree's hooks are. */
export interface HooksFolder {
  /** The folder that git would use without Turnbook. */
  path: string;
  /** Whose folder it is: this git directory's, the repository's but elsewhere, one worktree's, or every repository's. */
  owner: "git-directory" | "repository" | "worktree" | "shared";
  /** Whether git reaches it through our relay. */
  relayed: boolean;
}

/** Finds the hooks folder. Git is started only when some configuration might name one. */
export function findHooksFolder(repository: Repository): HooksFolder {
  const settings = mightSetHooksPath(repository) ? hooksPathSettings(repository) : [];
  const theirs = settings.findLast(({ value }) => !value.endsWith("/turnbook-hooks"));
  const path = realPath(
    theirs ? resolve(repository.root, theirs.value || "/dev/null") : join(repository.commonDir, "hooks"),
  );
  const relayed = settings.at(-1)?.value === relayFolder(repository);
  if (path.startsWith(repository.commonDir + sep)) return { path, owner: "git-directory", relayed };
  const scope = theirs?.scope ?? "local";
  return { path, owner: scope === "local" ? "repository" : scope === "worktree" ? "worktree" : "shared", relayed };
}

function hooksPathSettings({ root }: Repository): { scope: string; value: string }[] {
  const query = ["config", "--null", "--show-scope", "--type=path", "--get-all", "core.hooksPath"];
  const { status, stdout, stderr } = tryGit(query, { cwd: root });
  if (status > 1) throw new Failure(`cannot read git's configuration: ${stderr.trim()}`);
  return [...stdout.toString().matchAll(/([^\0]*)\0([^\0]*)\0/g)]
    .map(([, scope = "", value = ""]) => ({ scope, value }))
    // `git -c` lasts for one command, and says nothing of the commits to come.
    .filter(({ scope }) => scope !== "command");
}

function mightSetHooksPath({ commonDir, gitDir }: Repository): boolean {
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, XDG_CONFIG_HOME, PATH = "" } = process.env;
  // The system's file is under git's install prefix: the parent of one of the folders on PATH.
  const system = ["/", ...PATH.split(":").map((bin) => join(bin, ".."))].map((prefix) => join(prefix, "etc/gitconfig"));
  const files = [
    join(commonDir, "config"),
    join(gitDir, "config.worktree"),
    GIT_CONFIG_GLOBAL ?? join(home(), ".gitconfig"),
    join(XDG_CONFIG_HOME || join(home(), ".config"), "git/config"),
    ...GIT_CONFIG_SYSTEM ? [GIT_CONFIG_SYSTEM] : system,
  ];
  try {
    return files.some((file) => /hookspath|\[\s*include/i.test(readText(file) ?? ""));
  } catch {
    return true;
  }
}
