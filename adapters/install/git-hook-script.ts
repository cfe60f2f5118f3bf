import { guardedCall } from "./hook-line.ts";

/** The git hooks that Turnbook uses. */
export const GIT_HOOKS = ["prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite", "pre-push"] as const;

export type GitHook = typeof GIT_HOOKS[number];

const BEGIN = "# >>> Added by turnbook enable; turnbook disable removes it.";
const END = "# <<< turnbook";
const BLOCK = new RegExp(`^${BEGIN}\n[^]*?^${END}\n`, "m");

/** The first lines of a hook file that Turnbook made because there was none. */
export const NEW_SCRIPT = "#!/bin/sh\n# Turnbook made this file. Your own commands can go at its end.\n";

const USES_LFS = '{ [ -d "$turnbook_git/lfs/objects" ] && command -v git-lfs >/dev/null; }';

/**
 * Our lines for a hook. They go first in the script, where no `exit` or `exec` can skip them. When there is work they
 * run the script again as a child, which steps over them, so it keeps its own `$0`, arguments, stdin and exit code.
 * `isAlone` says that the script has no other commands.
 */
export function hookBlock(hook: GitHook, variables: string[], isAlone: boolean): string {
  const readsStdin = hook === "post-rewrite" || hook === "pre-push";
  const feed = readsStdin ? `printf %s "\${turnbook_input%.}" | ` : "";
  const script = `${feed}TURNBOOK_IN_HOOK=1 "$0" "$@"`;
  const turnbook = `${feed}(${guardedCall(`git ${hook} "$@"`)}) >/dev/null${readsStdin ? "" : " </dev/null"}`;
  // A hook that can refuse or rewrite the message has its say first. After the fact, ours sees what git just did.
  const steps = hook.startsWith("post-") ? [turnbook, script, "exit"] : [`${script} || exit`, turnbook, "exit 0"];
  let test = hasWork(hook, variables);
  // Git LFS cannot install its hook where ours is, and without one it would push pointers and upload no files.
  if (hook === "pre-push" && isAlone) {
    steps.splice(0, 2, `! ${USES_LFS} || ${feed}git lfs pre-push "$@" || exit`, steps[0]!, `! ${test} || ${turnbook}`);
    test = `${test} || ${USES_LFS}`;
  }
  if (readsStdin) steps.unshift("turnbook_input=$(cat; echo .)");
  return `${BEGIN}
turnbook_git=\${GIT_DIR:-.git}
[ -d "$turnbook_git" ] || turnbook_git=$(git rev-parse --git-dir 2>/dev/null) || :
turnbook_own=$turnbook_git
[ ! -f "$turnbook_git/commondir" ] || turnbook_git=$turnbook_git/../..
case \${TURNBOOK_IN_HOOK-}/\${0##*/} in /${hook} | /${hook}.*)
  if ${test}; then
    ${steps.join("\n    ")}
  fi
esac
unset TURNBOOK_IN_HOOK turnbook_git turnbook_own
${END}
`;
}

/** The test, in shell builtins alone, for whether the executable has anything to do. */
function hasWork(hook: GitHook, variables: string[]): string {
  const marker = (name: string) => `[ -e "$turnbook_git/turnbook/${name}" ]`;
  const state = (name: string) => `[ -e "$turnbook_own/${name}" ]`;
  const all = (...tests: string[]) => `{ ${tests.join(" && ")}; }`;
  const any = (...tests: string[]) => `{ ${tests.join(" ||\n    ")}; }`;
  if (hook === "commit-msg") return marker("awaiting-message");
  if (hook === "pre-push") return marker("sync");

  // A rebase is followed once, at its end, so its steps start nothing.
  const folds = state("rebase-merge/current-fixups");
  const replays = any(folds, all(state("rebase-merge"), state("CHERRY_PICK_HEAD")));
  if (hook === "post-rewrite") return all(marker("enabled"), any('[ "${1-}" = rebase ]', `! ${folds}`));

  const ranByAgent = `[ -n "${variables.map((name) => `\${${name}-}`).join("")}" ]`;
  // `merge --squash` and `cherry-pick -n` leave no trace in the reflog, and the commit removes these files.
  const borrows = any(
    state("SQUASH_MSG"),
    all(state("MERGE_MSG"), `! ${state("MERGE_HEAD")}`, `! ${state("CHERRY_PICK_HEAD")}`),
  );
  // A linked worktree's reflog goes with the worktree, so a reset there cannot wait for the next reader.
  const isFollowed = '[ "$turnbook_git/turnbook/followed/${turnbook_own##*/}" -nt "$turnbook_own/ORIG_HEAD" ]';
  const mayRecommit = all(state("commondir"), state("ORIG_HEAD"), `! ${isFollowed}`);
  const reasons = hook === "post-commit" ? ranByAgent : any(ranByAgent, borrows, mayRecommit);
  // A commit that is made while the store's folder is gone is kept for the rebuild.
  const isLost = all('[ ! -d "$turnbook_git/turnbook" ]', '[ -d "$turnbook_git/turnbook.git" ]');
  return `${any(marker("active"), isLost, all(marker("enabled"), reasons))} &&\n    ! ${replays}`;
}

/** Whether a script holds our lines. */
export function hasBlock(script: string): boolean {
  return BLOCK.test(script);
}

/** A script as it is without our lines. */
export function withoutBlock(script: string): string {
  return script.replace(BLOCK, "");
}

/** A shell script with `block` as its first commands. */
export function withBlock(script: string, block: string): string {
  const rest = withoutBlock(script);
  const at = rest.startsWith(NEW_SCRIPT) ? NEW_SCRIPT.length : rest.indexOf("\n") + 1;
  return rest.slice(0, at) + block + rest.slice(at);
}

/** Whether a shell that understands our lines runs this script, and no other interpreter is handed the same file. */
export function isShellScript(script: string): boolean {
  return /^#! ?\S*\/(env +)?(ba|da|a|k|z)?sh( +-[a-z]+)* *\n/.test(script) &&
    !/\0|\bexec\b.*"\$0"/.test(withoutBlock(script));
}
