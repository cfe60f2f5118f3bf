import { describe, expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { History, line } from "../support/history.ts";

const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];

describe.each([
  ["with trailers and open sessions", {}],
  ["with no trailers, after the sessions ended", { trailer: false, idle: true }],
])("%s", (_, mode) => {
  /** On branch `topic`: A, then B on the same file. `main` has moved on. */
  function topic() {
    const box = new History(mode);
    box.own("upstream");
    box.sh("git checkout -qb topic HEAD~");
    box.work("A", "f.txt");
    box.work("B", "f.txt", line("A") + line("B"));
    return box;
  }

  test.each([
    ["amend", "echo x >x; git add x; git commit -q --amend", [["A"], ["B"]]],
    ["amend -m, twice", "git commit -q --amend -m One; git commit -q --amend -m Two", [["A"], ["B"]]],
    ["rebase", "git rebase -q main", [[], ["A"], ["B"]]],
    ["rebase --apply", "git rebase -q --apply main", [[], ["A"], ["B"]]],
    ["pull --rebase", "git pull -q --rebase file://$PWD main", [[], ["A"], ["B"]]],
    ["a detached rebase", "git checkout -q --detach; git rebase -q main", [[], ["A"], ["B"]]],
    ["a rebase without hooks", "git checkout -q main; git -c core.hooksPath=/dev/null rebase -q main topic", [
      [],
      ["A"],
      ["B"],
    ]],
    ["cherry-pick", "git checkout -q main; git cherry-pick A B", [[], ["A"], ["B"]]],
    ["cherry-pick -x", "git checkout -q main; git cherry-pick -x A", [[], ["A"]]],
    ["cherry-pick -n", "git checkout -q main; git cherry-pick -n A; git commit -qm New", [[], ["A"]]],
    ["cherry-pick -n of two", "git checkout -q main; git cherry-pick -n A B; git commit -qm New", [[], ["A", "B"]]],
    ["am", "git checkout -q main; git format-patch --stdout ..topic | git am -q", [[], ["A"], ["B"]]],
    ["merge --squash", "git checkout -q main; git merge --squash topic; git commit -q", [[], ["A", "B"]]],
    ["merge --squash with -m", "git checkout -q main; git merge --squash topic; git commit -qm New", [[], ["A", "B"]]],
    ["reset --soft", "git reset --soft HEAD~2; git commit -qm New", [[], ["A", "B"]]],
    ["reset --soft and amend", "git reset --soft HEAD~; git commit -q --amend -m New", [[], ["A", "B"]]],
    [
      "two resets and an edit",
      "git reset -q HEAD~; git reset -q HEAD~; echo x >>f.txt; git add .; git commit -qm New",
      [[], ["A", "B"]],
    ],
    ["reset, other work, commit", "git reset -q HEAD~; echo x >x; git add x; git commit -qm X; git commit -qam New", [
      ["A"],
      [],
      ["B"],
    ]],
    [
      "reset and a split by lines",
      "git reset -q HEAD~2; git checkout A f.txt; git commit -qm One; git checkout B f.txt; git commit -qm Two",
      [["A"], ["B"]],
    ],
    ["reset, gc and commit", "git reset --soft HEAD~; git reflog delete HEAD@{4}; git commit -qm New", [["A"], ["B"]]],
  ])("links survive %s", (_, script, expected) => {
    const box = topic();
    const before = ["A", "B"].flatMap((tag) => box.explain(tag)).map((it) => [it.checkpoint_id, it.token_usage]);
    box.sh(script);
    expect(box.lastLinks(expected.length)).toEqual(expected);
    for (const { checkpoint_id, token_usage, commits } of box.explain()) {
      expect(before).toContainEqual([checkpoint_id, token_usage]);
      expect(commits).toContain(box.git(["rev-parse", "HEAD"]));
    }
    expect(box.faults()).toEqual([]);
  });

  test.each([
    ["a hard reset and other work", "git reset -q --hard HEAD~2; echo other >f.txt; git add .; git commit -qm New"],
    ["a revert", "git revert --no-edit B"],
    ["a revert with --no-commit", "git revert -n B; git commit -qm New"],
    ["a merge", "git checkout -q main; git merge -q --no-edit topic"],
    [
      "a squash that was thrown away",
      "git checkout -q main; git merge --squash topic; git restore -SW .; echo x >x; git add x; git commit -qm New",
    ],
  ])("%s links nothing", (_, script) => {
    const box = topic();
    box.sh(script);
    expect(box.links()).toEqual([]);
  });

  describe.each([["hooks", []], ["no hooks", NO_HOOKS]])("an interactive rebase with %s", (_, config) => {
    test.each(["fixup", "squash"])("keeps a change that a later %s overwrote", (command) => {
      const box = new History(mode);
      for (const name of ["A", "B", "C"]) box.work(name, "f.txt");
      expect(box.rebase(`2,3s/^pick/${command}/`, "HEAD~3", config)).toBe(0);
      expect(box.lastLinks(2)).toEqual([[], ["A", "B", "C"]]);
    });

    test("leaves out a dropped commit, and follows a reworded one", () => {
      const box = new History(mode);
      for (const name of ["A", "B", "C"]) box.work(name);
      box.run("git", [...config, "rebase", "-i", "HEAD~3"], {
        env: { GIT_SEQUENCE_EDITOR: "sed -i.bak '1d;2s/^pick/reword/'", GIT_EDITOR: "echo New >" },
      });
      expect(box.lastLinks(3)).toEqual([[], ["B"], ["C"]]);
    });
  });

  test("a conflict keeps the link whoever resolves it, and a skipped commit loses it", () => {
    const box = new History(mode);
    box.sh("echo theirs | tee A.txt B.txt >C.txt; git add .; git commit -qm Theirs; git checkout -qb topic HEAD~");
    for (const name of ["A", "B", "C"]) box.work(name);
    box.run("git", ["rebase", "main"]);
    const resolver = new ClaudeSession(box).prompt("Resolve").call(1, 1).write("A.txt", line("resolved"));
    resolver.shell("git add . && GIT_EDITOR=true git rebase --continue || git rebase --skip || :");
    resolver.write("C.txt", line("again")).shell(
      "git commit -qam Resolved --date=2040-01-01T00:00:00 && git rebase --continue",
    ).stop();
    expect(box.lastLinks(3)).toEqual([[], ["A"], ["C"]]);
  });

  test.each([
    ["amended", "git commit -q --amend -m New", [["A", "More"], ["B"]]],
    ["left staged", ":", [["A", "More"], ["B"]]],
    ["committed apart", "git commit -qm New", [["A"], ["More"], ["B"]]],
  ])("new work that is %s at an edit stop is linked", (_, script, expected) => {
    const box = topic();
    box.rebase("1s/^pick/edit/", "main");
    new ClaudeSession(box).turn("More", "more.txt");
    box.sh(`git add .; ${script}; git rebase --continue`);
    expect(box.lastLinks(expected.length)).toEqual(expected);
  });

  test("an amend adds new work to the old", () => {
    const box = topic();
    new ClaudeSession(box).turn("More", "more.txt");
    box.sh("git add .; git commit -q --amend -m New");
    expect(box.links()).toEqual(["B", "More"]);
  });

  test("a commit that is split in two links only the half with the agent's change", () => {
    const box = new History(mode);
    box.write("mine.txt", line("mine"));
    box.work("A");
    box.sh("git reset -q HEAD~; git add mine.txt; git commit -qm Mine; git add .; git commit -qm Theirs");
    expect(box.lastLinks(2)).toEqual([[], ["A"]]);
  });

  test("a second attempt after a hard reset does not inherit the first", () => {
    const box = new History(mode);
    box.work("A", "f.txt", line("same") + line("first"));
    box.sh("git reset -q --hard HEAD~");
    box.work("B", "f.txt", line("same") + line("second"));
    expect(box.links()).toEqual(["B"]);
  });

  test.each([
    ["git merge -q --no-edit topic", []],
    ["git merge -q --no-commit topic && git commit -qm New", []],
    ["git revert --no-edit HEAD", []],
    ["git revert -n HEAD && git commit -qm New", []],
    ["git cherry-pick A", ["A"]],
    ["git cherry-pick -n A && git commit -qm New", ["A"]],
    ["git merge --squash topic && git commit -qm New", ["A", "B"]],
  ])("an agent's `%s` claims nothing, and its pending work waits", (command, expected) => {
    const box = topic();
    box.sh("git checkout -q main");
    const session = new ClaudeSession(box).prompt("Merge").call(1, 1).write("later.txt", line("later"));
    for (const part of command.split(" && ")) session.shell(part);
    session.stop();
    expect(box.links()).toEqual(expected);
    box.commit("Later");
    expect(box.explain()).toMatchObject([{ files_touched: ["later.txt"], token_usage: { input_tokens: 1 } }]);
  });
});

test("a lost trailer is put back while a session is open, and never by amending", () => {
  const box = new History();
  box.work("A");
  box.work("B");
  const trailers = () =>
    box.git(["log", "-1", "--format=%(trailers:key=Turnbook-Checkpoint,valueonly)"]).trim().split("\n");
  const ids = ["A", "B"].map((tag) => box.explain(tag)[0].checkpoint_id);
  box.sh("git reset --soft HEAD~2; git commit -qm Both");
  expect(trailers()).toEqual(ids);
  box.sh("git commit -q --amend -m Again");
  expect(trailers()).toEqual(ids);
  expect(box.git(["reflog", "-3", "--format=%gs"])).toBe(
    "commit (amend): Again\ncommit: Both\nreset: moving to HEAD~2",
  );
});

test("a commit that was linked without its trailer keeps the link through a rebase", () => {
  const box = new History();
  box.own("upstream");
  box.sh("git checkout -qb topic HEAD~");
  new ClaudeSession(box).turn("A", "a.txt");
  box.sh("git add .; git commit -q --no-verify", { env: { GIT_EDITOR: "echo Subject >" } });
  box.sh("git rebase -q main");
  expect(box.git(["log", "-1", "--format=%B"])).toBe("Subject\n");
  expect(box.links()).toEqual(["A"]);
});

test.each([
  ["in one command", (squash, commit) => [`${squash} && ${commit}`]],
  ["in two", (squash, commit) => [squash, commit]],
])(
  "a squash merge that an agent makes with hooks turned off, %s, keeps its links and is no new work",
  (_, commands) => {
    const box = new History({ trailer: false });
    box.sh("git checkout -qb topic");
    box.work("A");
    box.own("mine");
    box.sh("git checkout -q main");
    const session = new ClaudeSession(box).prompt("Squash");
    for (const command of commands("git merge --squash topic", `git ${NO_HOOKS.join(" ")} commit -qm New`)) {
      session.shell(command);
    }
    session.stop();
    expect(box.links()).toEqual(["A"]);
  },
);

test("without a reflog, links still survive an amend and a fixup", () => {
  const box = new History({ trailer: false });
  box.sh("git config core.logAllRefUpdates false; rm -r .git/logs");
  box.work("A");
  box.work("B");
  box.sh("git commit -q --amend -m New");
  box.rebase("2s/^pick/fixup/", "HEAD~2");
  expect(box.links()).toEqual(["A", "B"]);
});

test("a forge's squash resolves trailers that are indented or in mid-body", () => {
  const box = new History();
  box.work("A");
  box.work("B");
  const [a, b] = ["A", "B"].map((tag) => `Turnbook-Checkpoint: ${box.explain(tag)[0].checkpoint_id}`);
  const message =
    `Both (#1)\r\n\r\n* A\r\n\r\n${a}\r\n\r\n* B\r\n\r\n    ${b}\r\n${a}\r\n\r\n---------\r\nSigned-off-by: T`;
  expect(box.links(box.git(["commit-tree", "HEAD^{tree}", "-p", "HEAD~2"], { input: message }))).toEqual(["A", "B"]);
});

test("a rebase starts the executable once, however many commits it replays", () => {
  const box = new History();
  for (const name of ["A", "B", "C", "D"]) box.work(name);
  box.sh(
    `cd "$HOME/.turnbook/bin"; rm turnbook; printf '#!/bin/sh\\necho $3 $4 >>"$HOME/log"\\n' >turnbook; chmod +x turnbook`,
  );
  box.rebase("1d;3s/^pick/fixup/", "HEAD~4");
  expect(box.read(`${box.home}/log`)).toBe("post-rewrite rebase\n");
});

describe("similar lines after a reset", () => {
  const [first, second] = [line("same") + line("first"), line("same") + line("second")];

  test.each([["a new file", "f.txt"], ["a tracked file", "README.md"]])(
    "that was hard inherit nothing when they are typed into %s",
    (_, path) => {
      const box = new History();
      box.work("A", path, first);
      box.sh("git reset -q --hard HEAD~");
      box.own("Mine", path, second);
      expect(box.links()).toEqual([]);
    },
  );

  test("that kept the file are still the agent's work", () => {
    const box = new History();
    box.work("A", "f.txt", first);
    box.sh("git reset -q HEAD~");
    box.own("Edited", "f.txt", second);
    expect(box.links()).toEqual(["A"]);
  });
});

test("a file that is edited after a reset keeps the step that a later one overwrote", () => {
  const box = new History();
  for (const name of ["A", "B"]) box.work(name, "f.txt");
  box.sh("git reset --soft HEAD~2; echo more >>f.txt; git commit -qam Both");
  expect(box.links()).toEqual(["A", "B"]);
});

test("a new file that the person moves before committing is still the agent's, and one that they replace is not", () => {
  const box = new History();
  new ClaudeSession(box).turn("Moved", "a.txt", line("one") + line("two"));
  new ClaudeSession(box).turn("Replaced", "b.txt", line("three") + line("four"));
  box.sh("mv a.txt moved.txt; rm b.txt");
  box.own("Mine", "mine.txt", line("three") + line("five"));
  expect(box.links()).toEqual(["Moved"]);
  expect(box.explain()).toMatchObject([{ files_touched: ["moved.txt"] }]);
});

test("a cherry-pick whose conflict is resolved with other lines and a new message keeps its link", () => {
  const box = new History();
  box.work("A", "f.txt");
  box.sh("git checkout -qb other HEAD~");
  box.own("Theirs", "f.txt");
  box.sh("git cherry-pick A || echo resolved >f.txt; git commit -qam Resolved");
  expect(box.links()).toEqual(["A"]);
});

test("a commit that only makes a file executable links the session whose command did that", () => {
  const box = new History();
  new ClaudeSession(box).prompt("Mode").shell("chmod +x README.md").stop();
  box.commit("Executable");
  expect(box.links()).toEqual(["Mode"]);
});
