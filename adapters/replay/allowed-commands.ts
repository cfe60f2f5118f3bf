import { Failure } from "../failure.ts";
import { confineWord, writable } from "./confinement.ts";

const SHOWING = "--oneline --format= --name-only --name-status --stat -p -s";
const REPLAYING = "--continue --abort --skip --no-edit -n --no-commit";

/**
 * The git commands that a script may run, each with its options; `=` marks one that takes text. Options are matched in
 * full, because git also accepts abbreviations of those that run programs or write elsewhere.
 */
const GIT: Record<string, string> = {
  "add": "-A --all -u -f -N",
  "branch": "-d -D -m -f --list --show-current",
  "cat-file": "-p -t -e",
  "checkout": "-b -B -f --detach --orphan --ours --theirs",
  "cherry-pick": `${REPLAYING} -x`,
  "clean": "-f -d -fd",
  "clone": "",
  "commit": "-m= -am= --message= -a --all -v --verbose -e --edit --no-edit --amend --allow-empty " +
    "--allow-empty-message -n --no-verify -s --signoff -F -t -C --fixup= --squash= --cleanup= --author= --dry-run",
  "config": "--unset --get",
  "diff": `${SHOWING} --cached --exit-code`,
  "fetch": "--all --prune",
  "for-each-ref": "--format=",
  "init": "--bare",
  "log": `${SHOWING} --all -1 -n=`,
  "ls-files": "",
  "ls-remote": "",
  "ls-tree": "-r --name-only",
  "merge": "-m= --squash --no-ff --ff-only --no-edit --no-commit --continue --abort",
  "mv": "-f",
  "pull": "--rebase --no-rebase --ff-only",
  "push": "-u -f --force --all --mirror --tags --delete --dry-run",
  "rebase": "-i --autosquash --onto --root --continue --abort --skip",
  "remote": "",
  "reset": "--soft --mixed --hard",
  "restore": "--staged --worktree --source=",
  "rev-list": "--all --count",
  "rev-parse": "--verify --short --abbrev-ref",
  "revert": REPLAYING,
  "rm": "-r -f --cached",
  "show": SHOWING,
  "stash": "-u -m=",
  "status": "--porcelain --short",
  "switch": "-c --detach",
  "tag": "-d -a -m=",
  "worktree": "-b -f --force --detach",
};

const GIT_SETTINGS = [
  "commit.cleanup",
  "commit.template",
  "commit.verbose",
  "core.autocrlf",
  "core.commentchar",
  "core.quotepath",
  "fetch.prune",
  "merge.ff",
  "pull.rebase",
  "rebase.autosquash",
  "user.email",
  "user.name",
];

/** `hook` has its own step and can wrap a program; `replay` and `--inspect` would not stay in this run. */
const TURNBOOK = "attach blame budget disable doctor enable explain export log prices prune resume search sessions " +
  "status sync usage";

/** Throws unless `git` with these arguments, run in `cwd`, stays inside `root` and starts no other program. */
export function requireSafeGit(root: string, cwd: string, [command = "", ...args]: string[]): void {
  if (!Object.hasOwn(GIT, command)) {
    throw new Failure(`a script cannot run "git ${command}"; it can run ${Object.keys(GIT).join(", ")}`);
  }
  const operands = operandsOf(command, args);
  for (const operand of operands) {
    if (/^~|^%\(|::|:\/\//.test(operand)) throw new Failure(`${operand} is not a plain path in the scratch folder`);
    confineWord(root, cwd, operand);
  }
  if (command === "config" && !GIT_SETTINGS.includes(operands[0]?.toLowerCase() ?? "")) {
    throw new Failure(`a script cannot set ${operands[0]}; it can set ${GIT_SETTINGS.join(", ")}`);
  }
  requireSafeTargets(root, cwd, command, operands, args.includes("--bare"));
}

/** These commands put files where their operands say, so the rules for writing a file hold for them too. */
function requireSafeTargets(root: string, cwd: string, command: string, operands: string[], bare: boolean): void {
  if (command === "init" && bare) {
    const target = operands.at(-1) ?? "";
    if (!/[^/]\.git$/.test(target)) throw new Failure("a bare repository's name must end in .git, as in origin.git");
    writable(root, cwd, target.slice(0, -".git".length));
  } else if (command === "clone") {
    if (operands.length !== 2) throw new Failure("git clone needs both a source and a folder");
    writable(root, cwd, operands[1]!);
  } else if (command === "worktree") {
    const [action, ...rest] = operands;
    const revision = action === "add" && rest.length > 1 && rest.at(-1) === "HEAD";
    for (const operand of revision ? rest.slice(0, -1) : rest) writable(root, cwd, operand);
  } else if (command === "mv" || command === "init") {
    for (const operand of [".", ...operands]) writable(root, cwd, operand);
  }
}

function operandsOf(command: string, args: string[]): string[] {
  const allowed = `${GIT[command]} -q --quiet`.trim().split(" ");
  const takesText = (word: string | undefined) => allowed.includes(`${word}=`);
  // Every word with a dash is checked, even where git would take it for a value: no guess at git's parsing can be wrong.
  const refused = args.find((word) =>
    word.startsWith("-") && word !== "--" && !takesText(word) && !allowed.includes(word.replace(/=[^]*/, "="))
  );
  if (refused) throw new Failure(`a script cannot pass ${refused} to git ${command}; it can pass ${allowed.join(" ")}`);
  return args.filter((word, index) => !word.startsWith("-") && !takesText(args[index - 1]));
}

/** Throws unless `turnbook` with these arguments, run in `cwd`, stays inside `root`. */
export function requireSafeTurnbook(root: string, cwd: string, [command = "", ...args]: string[]): void {
  const commands = TURNBOOK.split(" ");
  if (!commands.includes(command) || args.some((word) => word.startsWith("--inspect"))) {
    throw new Failure(
      `a script cannot run "turnbook ${[command, ...args].join(" ")}"; it can run ${commands.join(", ")}`,
    );
  }
  args.forEach((word, index) => {
    const value = word.replace(/^--[\w-]+=|^-\w/, "");
    confineWord(root, cwd, value);
    if (/^(-o|--out(put)?)$/.test(args[index - 1] ?? "") || /^(-o.|--out(put)?=)/.test(word)) {
      writable(root, cwd, value);
    }
  });
}

/** Throws unless a variable belongs to one of these agents: others, such as `PATH` or `GIT_SSH`, choose programs. */
export function requireAgentVariable(name: string, agents: string[]): void {
  const prefixes = agents.flatMap((agent) => agent.toUpperCase().split("-"));
  if (/_(SESSION_ID|AGENT)$/.test(name) || prefixes.some((prefix) => name.startsWith(prefix))) return;
  throw new Failure(`an actor cannot set ${name}; its variables start with an agent's name, as in ${prefixes[0]}_…`);
}
