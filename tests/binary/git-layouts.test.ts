import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { History, line } from "../support/history.ts";

test.each([
  ["an unborn branch", { unborn: true }, ":"],
  ["a detached HEAD", {}, "git checkout -q --detach"],
  ["a SHA-256 repository", { init: ["--object-format=sha256"] }, ":"],
])("commits are linked and rewritten on %s", (_, options, setUp) => {
  const box = new History({ trailer: false, ...options });
  box.sh(setUp);
  box.work("A");
  box.sh("git commit -q --amend -m Again");
  box.work("B");
  box.work("C");
  box.sh("git reset --soft HEAD~; git commit -qm Again");
  box.rebase("s/^pick\\(.* B\\)$/fixup\\1/", "--root");
  expect(box.lastLinks(2)).toEqual([["A", "B"], ["C"]]);
  expect(box.faults()).toEqual([]);
});

test("any name that git takes is linked, and known again after a reset", () => {
  const box = new History({ trailer: false });
  const names = ["a b.txt", `"it's".txt`, "two\nlines.txt", "ünï/日本語.txt", "-dash", ":(glob)*", "back\\slash"];
  const session = new ClaudeSession(box).prompt("Names");
  names.forEach((name, index) => session.write(name, line(index)));
  session.stop();
  box.commit("Names");
  expect(box.explain()[0].files_touched).toEqual(names.toSorted());
  box.sh("git reset -q HEAD~; git add two*; git commit -qm One");
  expect(box.links()).toEqual(["Names"]);
});

test("a session and a commit may each reach the repository through a symlink", () => {
  const box = new History();
  const cwd = join(box.base, "a link");
  symlinkSync(box.repo, cwd);
  new ClaudeSession(box, { cwd }).turn("A", "a.txt");
  box.commit("A", { cwd, env: { PWD: cwd } });
  expect(box.explain()).toMatchObject([{ files_touched: ["a.txt"] }]);
});

test("line endings that git converts do not hide a change or keep it pending", () => {
  const box = new History();
  box.sh("git config core.autocrlf true");
  new ClaudeSession(box).turn("A", "a.txt", "one\r\ntwo\r\n");
  box.commit("A");
  box.own("mine", "a.txt", "one\r\ntwo\r\nthree\r\n");
  expect(box.lastLinks(2)).toEqual([["A"], []]);
});

test("a session that started in the main checkout commits in a linked worktree, apart from the work there", () => {
  const box = new History({ trailer: false });
  const cwd = join(box.base, "linked tree");
  box.git(["worktree", "add", "-qb", "linked-tree", cwd]);
  new ClaudeSession(box).turn("Stays", "f.txt", line("same"));
  const mover = new ClaudeSession(box).prompt("Moves").call(1, 1);
  mover.cwd = cwd;
  mover.write("f.txt", line("same")).shell("git add . && git commit -qm Moved").stop();
  box.sh("git reset --soft HEAD~; git commit -qm Again", { cwd });
  box.commit("Stayed");
  box.git(["worktree", "remove", cwd]);
  expect([box.links("linked-tree"), box.links()]).toEqual([["Moves"], ["Stays"]]);
});

test("a reset and recommit keep their links when the worktree is removed before anything looks", () => {
  const box = new History({ trailer: false, idle: true });
  box.work("A");
  box.work("B");
  box.sh("git worktree add -q ../linked; cd ../linked; git reset -q HEAD~2");
  box.sh("for name in B A; do git add $name.txt; git commit -qm $name; done", { cwd: join(box.base, "linked") });
  box.sh("git worktree remove ../linked");
  expect([box.links("linked~"), box.links("linked")]).toEqual([["B"], ["A"]]);
});

test("work is linked after the repository's folder is renamed", () => {
  const box = new History();
  const session = new ClaudeSession(box).turn("Before", "a.txt");
  renameSync(box.repo, session.cwd = box.repo = join(box.base, "renamed"));
  box.commit("A");
  session.turn("After", "b.txt");
  box.commit("B");
  expect(box.lastLinks(2)).toEqual([["Before"], ["After"]]);
});

test.each([
  'git --git-dir="$REPO/.git" --work-tree="$REPO"',
  "GIT_DIR=repo/.git GIT_WORK_TREE=repo git",
  'cd "$REPO/sub"; GIT_DIR=../.git GIT_WORK_TREE=.. git',
])("`%s` links its commit", (git) => {
  const box = new History();
  new ClaudeSession(box).turn("A", "sub/a.txt");
  box.sh("git add .");
  box.sh(`${git} commit -qm A`, { cwd: box.base, env: { REPO: box.repo } });
  expect(box.git(["log", "-1", "--format=%B"])).toContain(`Turnbook-Checkpoint: ${box.explain()[0].checkpoint_id}`);
});

test("a submodule records its own sessions, and gets nothing of its parent's", () => {
  const box = new History();
  box.sh('git -c protocol.file.allow=always submodule -q add "$PWD" inner; git commit -qm Inner');
  const inner = { cwd: join(box.repo, "inner") };
  box.turnbook(["enable", "--agent", "claude-code"], inner);
  new ClaudeSession(box).turn("Outer", "inner/a.txt");
  box.commit("A", inner);
  expect(box.json(["explain"], inner)).toMatchObject({
    checkpoints: [],
    reason: expect.stringContaining("another repository"),
  });
  new ClaudeSession(box, inner).turn("Inner", "b.txt");
  box.commit("B", inner);
  box.commit("Bump");
  expect([box.links("HEAD", inner), box.links(), box.sessions(inner).length]).toEqual([["Inner"], [], 1]);
});

test("user-level hooks cover new worktrees, and leave other folders alone", () => {
  const box = new History({ agents: [] });
  box.turnbook(["enable", "--user", "--agent", "claude-code"]);
  const [{ command }] = JSON.parse(box.read(join(box.home, ".claude/settings.json"))).hooks.UserPromptSubmit[0].hooks;
  const prompt = (session, text) =>
    box.sh(command, {
      cwd: session.cwd,
      input: JSON.stringify(session.payload({ hook_event_name: "UserPromptSubmit", prompt: text })),
    });
  const [plain, other, linked] = ["plain", "other", "linked"].map((name) => join(box.base, name));
  mkdirSync(plain);
  box.git(["init", "-q", other]);
  box.git(["worktree", "add", "-q", linked]);

  const everything = () => readdirSync(box.base, { recursive: true }).sort();
  const before = everything();
  for (const cwd of [plain, other]) expect(prompt(new ClaudeSession(box, { cwd }), "Hello")).toBe("");
  expect(everything()).toEqual(before);

  const session = new ClaudeSession(box, { cwd: linked });
  prompt(session, "Here");
  for (session.cwd of [plain, other]) session.prompt(`In ${session.cwd}`).call(5, 1).stop();
  expect(session.report()).toMatchObject({ turn_count: 3, token_usage: { input_tokens: 10 } });
  expect(existsSync(join(other, ".git/turnbook"))).toBe(false);
});
