import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { History, line } from "../support/history.ts";
import { BINARY } from "../support/sandbox.ts";

/** Sessions A and B have each changed one tracked file. */
function twoEdits() {
  const box = new History();
  box.sh("echo a >a.txt; echo b >b.txt; git add .; git commit -qm Files");
  for (const name of ["A", "B"]) new ClaudeSession(box).turn(name, `${name.toLowerCase()}.txt`, line(name));
  return box;
}

test.each([
  ["commit -a", "git commit -qam All", [["A+B"]]],
  ["commit <path>", "git add b.txt; git commit -qm One a.txt; git commit -qm Two", [["A"], ["B"]]],
  [
    "a stash",
    `git stash -q; echo x >x; git add x; git commit -qm X; "${BINARY}" status; git stash pop; git commit -qam All`,
    [[], ["A+B"]],
  ],
  ["an autostash", `git rebase -q --autostash -x '"${BINARY}" status' HEAD~; git commit -qam All`, [[], ["A+B"]]],
  [
    "a failed `am` that was left open",
    "echo junk | git am --patch-format=mbox || test -d .git/rebase-apply; git commit -qam All",
    [["A+B"]],
  ],
  ["another branch", "git stash -q; git checkout -qb topic; git stash pop; git commit -qam All", [["A+B"]]],
])("pending work reaches its commit through %s", (_, script, expected) => {
  const box = twoEdits();
  box.sh(script);
  expect(box.lastLinks(expected.length)).toEqual(expected);
});

test("hunks that are committed one by one each link their author, and the calls count once", () => {
  const box = new History();
  const gap = (name) => Array.from({ length: 9 }, (_, index) => line(name + index)).join("");
  box.own("base", "f.txt", gap("a") + gap("b"));
  box.write("f.txt", line("mine") + gap("a") + gap("b"));
  new ClaudeSession(box).turn("A", "f.txt", line("mine") + gap("a") + line("one") + gap("b") + line("two"));
  box.sh("for n in 1 2 3; do printf 'y\\nq\\n' | git add -p; git commit -qm $n; done");
  expect(box.lastLinks(3)).toEqual([[], ["A"], ["A"]]);
  expect(["HEAD~", "HEAD"].map((rev) => box.explain(rev)[0].token_usage.input_tokens)).toEqual([300, 0]);
});

test("a commit that other hooks reject, reformat and reword is linked once", () => {
  const box = new History({ agents: [] });
  box.write(".git/hooks/pre-commit", `#!/bin/sh\nsed -i.bak "s/'/\\"/g; s/$/;/" a.js; rm a.js.bak; git add a.js\n`);
  box.write(".git/hooks/commit-msg", '#!/bin/sh\ngrep -q "^feat" "$1" && echo "feat: reworded" >"$1"\n');
  box.sh("chmod +x .git/hooks/*");
  box.turnbook(["enable", "--agent", "claude-code"]);
  new ClaudeSession(box).turn("A", "a.js", "const greeting = 'hello there, everybody'\n");
  box.sh("git add .; ! git commit -qm Bad; git commit -qm 'feat: good'");
  expect(box.git(["log", "--format=%B", "-1"])).toBe("feat: reworded\n");
  expect(box.explain()).toMatchObject([{ token_usage: { input_tokens: 300 } }]);
  expect(box.sessions()[0].checkpoints).toHaveLength(1);
});

test("with the trailer turned off, no message is changed", () => {
  const box = twoEdits();
  box.write(".turnbook.json", '{ "trailer": false }');
  box.sh("git commit -qm One a.txt; git commit -q b.txt", { env: { GIT_EDITOR: "echo Two >" } });
  expect(box.git(["log", "-2", "--format=%B"])).toBe("Two\n\nOne\n");
  expect(box.lastLinks(2)).toEqual([["A"], ["B"]]);
});

test("explain says why a commit is not linked", () => {
  const box = new History();
  const reason = () => box.json(["explain"]).reason;
  expect(reason()).toContain("No session was open");
  new ClaudeSession(box).turn("A", "a.txt");
  box.sh("echo x >x; git add x; git commit -qm X");
  expect(reason()).toContain("holds no change by a recorded session");
  box.sh("git rebase -q --onto HEAD~ HEAD~ -f --committer-date-is-author-date --signoff");
  expect(reason()).toContain("holds no change by a recorded session");
  box.own("mine", "a.txt");
  expect(reason()).toContain("holds none of that edit");
  box.sh("git revert --no-edit HEAD");
  expect(reason()).toContain("revert");
});

test.each([["pending", () => {}], ["no longer pending", (box) => box.json(["status"])]])(
  "attach links a commit that hooks missed, once, when its change is %s",
  (_, meanwhile) => {
    const box = new History();
    const session = new ClaudeSession(box).turn("A", "a.txt").turn("Later", "later.txt");
    box.sh("echo x >x; git add x a.txt; git -c core.hooksPath=/dev/null commit -qm Missed");
    const commit = box.git(["rev-parse", "HEAD"]);
    meanwhile(box);
    const first = box.json(["attach", session.id.slice(0, 8)]);
    expect(first).toMatchObject({ session_id: session.id, commit, created: true });
    expect(box.json(["attach", session.id, commit])).toEqual({ ...first, created: false });
    expect(box.git(["rev-parse", "HEAD"])).toBe(commit);
    expect(box.explain()).toMatchObject([{ files_touched: ["a.txt"], token_usage: { input_tokens: 600 } }]);
    box.commit("Later");
    expect(box.explain()).toMatchObject([{ files_touched: ["later.txt"], token_usage: { input_tokens: 0 } }]);
  },
);

test("attach names an unknown session or revision", () => {
  const box = new History();
  const { id } = new ClaudeSession(box).turn("A", "a.txt");
  expect(box.run(BINARY, ["attach", "nobody"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no session nobody"),
  });
  expect(box.run(BINARY, ["attach", id, "nowhere"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nowhere"),
  });
});
