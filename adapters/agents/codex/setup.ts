import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../folder-listing.ts";
import { findWorktree, type Repository } from "../../git/repository.ts";
import type { AgentSetup, Finding } from "../agent.ts";
import { hookGroups } from "../hook-entries.ts";
import { codexHome } from "./folders.ts";
import { approvalProblems, isTrustedProject, ourHooks, readTrust } from "./trust.ts";

// Any change here makes every user approve the hooks again.
const entries = [
  ...hookGroups(
    "codex",
    {
      SessionStart: null,
      UserPromptSubmit: null,
      // Every tool, because a subagent that is out of budget is refused whichever it tries next.
      PreToolUse: null,
      PostToolUse: "^(Bash|apply_patch)$|spawn_agent$",
      SubagentStart: null,
      SubagentStop: null,
      Stop: null,
    },
    { handler: { timeout: 30 } },
  ),
  // These two keep the one second that Codex gives them, since a person is waiting to leave.
  ...hookGroups("codex", { Interrupt: null, SessionEnd: null }),
];

const hooksIn = (root: string) => join(root, ".codex", "hooks.json");
const userHooks = () => join(codexHome(), "hooks.json");

/** In a linked worktree Codex reads the main checkout's hooks, and takes the main checkout's trust. */
function mainRoot({ commonDir, root }: Repository): string {
  return findWorktree(commonDir, "", root)?.root ?? root;
}

export const setup: AgentSetup = {
  signs: () => ({ programs: ["codex"], repositoryFolders: [".codex"], userFolders: [codexHome()] }),
  // A linked worktree still needs a `.codex` folder of its own.
  repositoryConfigs: (repository) =>
    [...new Set([mainRoot(repository), repository.root])].map((root) => ({ file: hooksIn(root), entries })),
  userConfigs: () => [{ file: userHooks(), entries }],
  check,
};

function check(repository: Repository): Finding[] {
  const trust = readTrust();
  const main = mainRoot(repository);
  const atUserLevel = ourHooks(userHooks());
  const inProject = ourHooks(hooksIn(main));
  if (atUserLevel.length + inProject.length === 0) return [];

  const trusted: Finding = { level: "ok", message: "hooks trusted" };
  const userProblems = approvalProblems(trust, atUserLevel);
  if (atUserLevel.length > 0 && userProblems.length === 0) return [trusted];
  const problems = inProject.length === 0 ? userProblems : approvalProblems(trust, inProject);
  if (inProject.length > 0 && !isTrustedProject(trust, [repository.root, main])) {
    problems.unshift(`Codex skips the hooks of a project that is not trusted; start \`codex\` in ${main} and trust it`);
  }
  const warnings = [...problems, ...inProject.length > 0 ? worktreeProblems(repository) : []];
  return warnings.length > 0 ? warnings.map((message) => ({ level: "warning", message })) : [trusted];
}

function worktreeProblems({ commonDir, root }: Repository): string[] {
  return namesIn(join(commonDir, "worktrees"))
    .flatMap((name) => findWorktree(commonDir, name, root)?.root ?? [])
    .filter((folder) => !existsSync(join(folder, ".codex")))
    .map((folder) =>
      `Codex runs no hooks in the worktree ${folder}, which has no .codex folder; ` +
      "commit .codex/hooks.json, or run `turnbook enable --agent codex --user`"
    );
}
