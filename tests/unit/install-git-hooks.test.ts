import { beforeEach, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findRepository } from "../../adapters/git/repository.ts";
import { GIT_HOOKS } from "../../adapters/install/git-hook-script.ts";
import { gitHookProblems, installGitHooks, removeGitHooks } from "../../adapters/install/git-hooks.ts";
import { shellWord } from "../../adapters/install/hook-line.ts";
import { installedExecutable } from "../../adapters/user-folders.ts";
import { put, sh, snapshot, useSandbox } from "./install-sandbox.ts";

const box = useSandbox();
const modules = join(import.meta.dir, "../tools/node_modules");
const HUSKY = `${shellWord(process.execPath)} ${shellWord(join(modules, "husky/bin.js"))}`;
// The `lefthook` package would install its hooks into this project's own repository, so its binary is used directly.
const LEFTHOOK = join(modules, `lefthook-${process.platform}-${process.arch}/bin/lefthook`);
const COMMIT = "git commit -q --allow-empty -m message";

let repository;
const inRepo = (path) => join(repository.root, path);
const install = (options = {}) =>
  installGitHooks(repository, box.path("undo"), { variables: ["AGENT_ID"], ...options });
const remove = () => removeGitHooks(repository, box.path("undo"));
const mark = (...names) => names.forEach((name) => put(join(repository.commonDir, "turnbook", name), "origin"));
const markAll = () => mark("active", "enabled", "awaiting-message", "sync");

/** Runs a line that must succeed, and gives what hooks logged meanwhile. */
function run(line, cwd = repository.root) {
  put(box.path("home/log"), "");
  const { status, stdout, stderr } = sh(line, cwd);
  if (status !== 0) throw new Error(`${line}: ${stdout}${stderr}`);
  return readFileSync(box.path("home/log"), "utf8").split("\n").filter(Boolean);
}

/** Fires all five hooks once. */
const fireAll = (cwd = repository.root) => run(`${COMMIT}-$$ --amend && git push -qf origin HEAD:refs/heads/$$`, cwd);
const callsOf = (who, log) => log.filter((line) => line.startsWith(`${who} `));
const namesOf = (who, log) => callsOf(who, log).map((line) => line.split(" ")[1]);
const withoutIds = (lines) => lines.map((line) => line.replace(/\b[0-9a-f]{40}\b|(?<=heads\/)\d+/g, "ID"));

/** What the five hooks are given, as the stand-ins log it. */
const callsTo = (who) => [
  `${who} prepare-commit-msg .git/COMMIT_EDITMSG message <`,
  `${who} commit-msg .git/COMMIT_EDITMSG <`,
  `${who} post-commit <`,
  `${who} post-rewrite amend <ID ID`,
  `${who} pre-push origin ../remote <HEAD ID refs/heads/ID ID`,
];

function expectEachOnce(who, log) {
  expect(withoutIds(callsOf(who, log))).toEqual(callsTo(who));
}

function expectReversible(options = {}) {
  const before = snapshot(box.root);
  expect(install(options)).toMatchObject({ changed: true, problems: [] });
  expect(install(options)).toMatchObject({ changed: false, problems: [] });
  expect(remove()).toBe(true);
  expect({ undo: {}, ...snapshot(box.root) }).toEqual({ ...before, undo: {} });
}

beforeEach(() => {
  sh(
    `git init -q --bare --template= remote; git init -q repo; cd repo; git remote add origin ../remote; ${COMMIT}`,
    box.root,
  );
  repository = findRepository(box.path("repo"));
  mark("sync");
  const noisy = "echo out; echo error >&2; exit 3";
  put(installedExecutable(), `#!/bin/sh\nshift 2; echo "turnbook $* <$(cat)" >>"$HOME/log"; ${noisy}\n`, 0o755);
});

const LOG = 'echo user "${0##*/}" "$@" "<$(cat)" >>"$HOME/log"';
const userHooks = (folder, script = `#!/bin/sh\n${LOG}\n`, mode = 0o755) =>
  GIT_HOOKS.forEach((hook) => put(join(folder, hook), script, mode));

test("the executable starts only for the hooks that have work", () => {
  install();
  run("rm .git/turnbook/sync");
  const started = (prefix = "") => namesOf("turnbook", run(`${prefix} ${COMMIT}`));
  expect(fireAll()).toEqual([]);
  expect(started("AGENT_ID=1")).toEqual([]);
  mark("enabled");
  expect(namesOf("turnbook", fireAll())).toEqual(["post-rewrite"]);
  expect(started("AGENT_ID=1")).toEqual(["prepare-commit-msg", "post-commit"]);
  mark("active");
  expect(started()).toEqual(["prepare-commit-msg", "post-commit"]);
  markAll();
  expectEachOnce("turnbook", fireAll());
});

test("a failing, crashing or deleted executable leaves a commit silent and successful", () => {
  install();
  markAll();
  for (const change of ["true", 'printf "#!/bin/sh\\nkill -SEGV \\$\\$" >', "rm"]) {
    run(`${change} "$HOME/.turnbook/bin/turnbook"`);
    expect(sh(`${COMMIT} --amend`, repository.root)).toEqual({ status: 0, stdout: "", stderr: "" });
  }
});

test("hooks find the shared git directory from a linked worktree, a subfolder and a submodule", () => {
  install();
  markAll();
  run('git worktree add -q ../linked && mkdir ../linked/sub && git remote set-url origin "$PWD/../remote"');
  expect(namesOf("turnbook", fireAll(box.path("linked/sub")))).toEqual([...GIT_HOOKS]);
  run('git -c protocol.file.allow=always submodule -q add "$PWD" inner');
  repository = findRepository(inRepo("inner"));
  mark("sync");
  install();
  expect(run(COMMIT)).toEqual([]);
  mark("active");
  expect(namesOf("turnbook", run(COMMIT))).toEqual(["prepare-commit-msg", "post-commit"]);
});

test("a hooks folder that we made goes again", () => {
  rmSync(inRepo(".git/hooks"), { recursive: true });
  expectReversible();
});

test("commands that the user added to our hook file stay", () => {
  install();
  run(`echo ${shellWord(LOG)} >>.git/hooks/post-commit`);
  remove();
  expect(run(COMMIT)).toEqual(["user post-commit <"]);
});

const PERL = `#!/usr/bin/env perl
use File::Basename; exit 9 unless -e dirname($0) . "/helper";
open(my $log, ">>", "$ENV{HOME}/log"); my $in = <STDIN> // ""; chomp $in;
print $log join(" ", "user", basename($0), @ARGV, "<$in"), "\\n"; exit($ENV{CODE} // 0);
`;
const SHELL = `test -e "$(dirname "$0")/helper"\n${LOG}\n`;
const existingHooks = {
  "a strict script that exits": (folder) => userHooks(folder, `#!/bin/sh -eu\n# \xff\n${SHELL}exit \${CODE-0}\nfalse`),
  "a bash script that execs": (folder) =>
    userHooks(folder, `#!/usr/bin/env bash\nset -e\n${SHELL}exec sh -c "exit $CODE"`),
  "a script with no first line": (folder) => userHooks(folder, `${SHELL}exit $CODE`),
  "a Perl script": (folder) => userHooks(folder, PERL),
  "a symlink to one shared script": (folder) => {
    put(join(folder, "all"), `#!/bin/sh -e\n${SHELL}exit $CODE`, 0o755);
    for (const hook of GIT_HOOKS) run(`ln -s all ${hook}`, folder);
  },
};

test.each(Object.keys(existingHooks))("%s runs once, with its name, arguments, stdin and exit code", (kind) => {
  put(inRepo(".git/hooks/helper"), "");
  existingHooks[kind](inRepo(".git/hooks"));
  expectReversible();
  install();
  expectEachOnce("user", fireAll());
  markAll();
  const log = fireAll();
  expectEachOnce("user", log);
  expectEachOnce("turnbook", log);
  expect(log.filter((line) => line.includes(" commit-msg ")).map((line) => line[0])).toEqual(["u", "t"]);
  for (const hook of GIT_HOOKS) expect(sh(`CODE=7 .git/hooks/${hook}`, repository.root).status).toBe(7);
  expect(namesOf("turnbook", run(`! CODE=7 ${COMMIT}`))).toEqual([]);
});

test("a binary hook still refuses a commit, and one that is not executable stays ignored", () => {
  userHooks(inRepo(".git/hooks"), `#!/bin/sh\n${LOG}\nexit 1\n`, 0o644);
  put(inRepo(".git/hooks/pre-push"), readFileSync(Bun.which("false")), 0o755);
  expectReversible();
  install();
  markAll();
  expect(namesOf("turnbook", run(COMMIT))).toHaveLength(3);
  expect(run(`${COMMIT} && ! git push -q origin HEAD`).filter((line) => /^user|pre-push/.test(line))).toEqual([]);
});

test("a commit made by a hook reaches Turnbook too", () => {
  put(inRepo(".git/hooks/post-commit"), `#!/bin/sh\n[ -n "$AGAIN" ] || AGAIN=1 ${COMMIT}\n`, 0o755);
  install();
  mark("active");
  expect(namesOf("turnbook", run(COMMIT))).toHaveLength(4);
});

test("a hook that was overwritten is reported and repaired, and the one it replaced is not deleted", () => {
  userHooks(inRepo(".git/hooks"), PERL.replace("user", "earlier"));
  put(inRepo(".git/hooks/helper"), "");
  install();
  markAll();
  userHooks(inRepo(".git/hooks"), PERL);
  expect(gitHookProblems(repository)).toEqual([expect.stringContaining("turnbook doctor --fix")]);
  expect(install().problems).toEqual([]);
  expectEachOnce("user", fireAll());
  remove();
  expect(sh("grep -rl earlier .git/hooks.turnbook | wc -l", repository.root).stdout.trim()).toBe("5");
});

test("a tool that renames our hook and calls it does not make us run twice", () => {
  install();
  markAll();
  run("mv .git/hooks/post-commit .git/hooks/post-commit.pre-tool");
  put(inRepo(".git/hooks/post-commit"), '#!/bin/sh\n"$(dirname "$0")/post-commit.pre-tool" "$@"\n', 0o755);
  expect(gitHookProblems(repository)).toEqual([]);
  install();
  expectEachOnce("turnbook", fireAll());
});

describe("core.hooksPath", () => {
  function trackHooks(setup = "git config core.hooksPath .githooks") {
    userHooks(inRepo(".githooks"));
    run(`git add . && ${COMMIT} && ${setup}`);
    markAll();
  }

  test.each([
    "git config core.hooksPath .githooks",
    'git config core.hooksPath "$PWD/.githooks"',
    "rm -r .git/hooks && ln -s ../.githooks .git/hooks",
  ])("tracked hooks are run and not edited, in every worktree: %s", (setup) => {
    trackHooks(setup);
    expectReversible();
    install();
    expect(sh("git status --porcelain --ignored", repository.root).stdout).toBe("");
    const log = fireAll();
    for (const who of ["user", "turnbook"]) expectEachOnce(who, log);
    run("git worktree add -q ../linked");
    const linked = fireAll(box.path("linked"));
    for (const who of ["user", "turnbook"]) expect(namesOf(who, linked)).toEqual([...GIT_HOOKS]);
    expect(gitHookProblems(findRepository(box.path("linked")))).toEqual([]);
  });

  test("the user's hook still runs when another tool renames ours and calls it", () => {
    trackHooks();
    const { folder } = install();
    run("mv post-commit post-commit.pre-tool", folder);
    put(join(folder, "post-commit"), '#!/bin/sh\n"$(dirname "$0")/post-commit.pre-tool" "$@"\n', 0o755);
    const log = fireAll();
    for (const who of ["user", "turnbook"]) expectEachOnce(who, log);
  });

  test("a changed or unset path takes effect at once", () => {
    trackHooks();
    install();
    run(COMMIT);
    put(inRepo("other/pre-commit"), `#!/bin/sh\n${LOG}\n`, 0o755);
    expect(namesOf("user", run(`git config core.hooksPath other && ${COMMIT}`))).toEqual(["pre-commit"]);
    userHooks(inRepo(".git/hooks"));
    run("git config --unset core.hooksPath");
    expectEachOnce("user", fireAll());
    expect(gitHookProblems(repository)).toHaveLength(1);
    expect(install().problems).toEqual([]);
    expect(sh("git config core.hooksPath", repository.root).stdout).toBe("");
    expectEachOnce("turnbook", fireAll());
  });

  test("in a moved repository the user's hooks still run, and ours are reported and repaired", () => {
    trackHooks();
    const config = readFileSync(inRepo(".git/config"), "utf8");
    install();
    run("mv repo 'moved [1]'", box.root);
    repository = findRepository(box.path("moved [1]"));
    expectEachOnce("user", fireAll());
    expect(gitHookProblems(repository)).toHaveLength(1);
    expect(install().problems).toEqual([]);
    expectEachOnce("turnbook", fireAll());
    remove();
    expect(readFileSync(inRepo(".git/config"), "utf8")).toBe(config);
  });

  test("a rarely used hook that is added later is reported, then run", () => {
    trackHooks();
    install();
    put(inRepo(".githooks/post-index-change"), `#!/bin/sh\n${LOG}\n`, 0o755);
    expect(gitHookProblems(repository)).toEqual([expect.stringContaining("post-index-change")]);
    install();
    expect(namesOf("user", run("git add ."))).toEqual(["post-index-change"]);
  });

  test("a global folder is edited only when asked", () => {
    userHooks(box.path("home/hooks"));
    run("git config --global core.hooksPath '~/hooks'");
    markAll();
    const before = snapshot(box.root);
    expect(install()).toMatchObject({ changed: false, problems: [expect.stringContaining("all your repositories")] });
    expect(snapshot(box.root)).toEqual(before);
    expectReversible({ sharedHooks: true });
    install({ sharedHooks: true });
    const log = fireAll();
    for (const who of ["user", "turnbook"]) expectEachOnce(who, log);
  });

  test("hooks that are turned off stay off", () => {
    run("git config core.hooksPath /dev/null");
    expect(install()).toMatchObject({ changed: false, problems: [expect.stringContaining("turned off")] });
    expect(remove()).toBe(false);
  });
});

const each = (line) => GIT_HOOKS.map(line).join("");
const managers = {
  husky: {
    available: true,
    configure: () => GIT_HOOKS.forEach((hook) => put(inRepo(`.husky/${hook}`), `echo user ${hook} >>"$HOME/log"\n`)),
    install: HUSKY,
    lostOnReinstall: false,
  },
  lefthook: {
    available: existsSync(LEFTHOOK),
    configure: () => {
      put(inRepo("lefthook.yml"), each((hook) => `${hook}:\n  scripts:\n    log.sh:\n      runner: sh\n`));
      GIT_HOOKS.forEach((hook) => put(inRepo(`.lefthook/${hook}/log.sh`), `echo user ${hook} >>"$HOME/log"\n`, 0o755));
    },
    install: `${shellWord(LEFTHOOK)} install`,
    lostOnReinstall: true,
  },
  "pre-commit": {
    available: Bun.which("pre-commit") !== null,
    configure: () =>
      put(
        inRepo(".pre-commit-config.yaml"),
        "repos:\n- repo: local\n  hooks:\n" +
          each((hook) =>
            `  - {id: ${hook}, name: log, language: system, always_run: true, stages: [${
              hook.replace("pre-push", "push")
            }], ` +
            `entry: "sh -c 'echo user ${hook} >>\\"$HOME/log\\"'"}\n`
          ),
      ),
    install: `pre-commit install ${each((hook) => ` -t ${hook}`)}`,
    lostOnReinstall: true,
  },
};

for (const [name, manager] of Object.entries(managers)) {
  describe.skipIf(!manager.available)(name, () => {
    beforeEach(() => {
      manager.configure();
      run(`git add . && ${COMMIT}`);
      markAll();
    });

    function expectBothOnce() {
      const log = fireAll();
      expect(namesOf("user", log)).toEqual([...GIT_HOOKS]);
      expectEachOnce("turnbook", log);
      expect(log.filter((line) => / commit-msg\b/.test(line)).map((line) => line[0])).toEqual(["u", "t"]);
      expect(sh("git status --porcelain", repository.root).stdout).toBe("");
    }

    function expectReportedAndRepaired(lost) {
      expect(gitHookProblems(repository)).toEqual(lost ? [expect.stringMatching(new RegExp(`by ${name}`, "i"))] : []);
      if (lost) expect(install().problems).toEqual([]);
      expectBothOnce();
    }

    test("runs beside us when it came first, and after it reinstalls", () => {
      run(manager.install);
      expectReversible();
      install();
      expectBothOnce();
      run(manager.install);
      expectReportedAndRepaired(manager.lostOnReinstall);
    }, 60_000);

    test("runs beside us when it comes later, and alone after removal", () => {
      install();
      run(manager.install);
      expectReportedAndRepaired(true);
      remove();
      expect(fireAll().map((line) => line.split(" ")[0])).toEqual(GIT_HOOKS.map(() => "user"));
      expect(sh("grep -rli turnbook .git/hooks .git/config", repository.root).stdout).toBe("");
    }, 60_000);
  });
}
