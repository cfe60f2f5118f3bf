import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { cloneWithoutStore, forgeCheckpoint } from "../support/forged-checkpoints.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

/** Start, then a session's commit, one with a subagent, and a person's. */
function history() {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  session.turn("Add a", "a.txt");
  sandbox.commit("First");
  session.prompt("Add b").call(1000, 100).spawn("Write b").call(50, 5).write("b.txt", "b\n").stop();
  session.stop();
  sandbox.commit("Second");
  sandbox.write("c.txt", "c\n");
  sandbox.commit("By hand");
  return sandbox;
}

test("the log lists each commit's agent, subagents, tokens, cost and first prompt, then a total", () => {
  const text = history().turnbook(["log"]);
  expect(text).toMatch(/^\w{8} +By hand\n\w{8} +Second +claude-code +1 +1,155 +\$0\.\d+ +Add b\n\w{8} +First .* 330 /m);
  expect(text).toContain("2 of 4 commits linked, 2 checkpoints\nTokens: 1,350 in, 135 out (4 calls)\nCost: $");
});

test("a range and a count select commits as git does, and a bad one is an error", () => {
  const sandbox = history();
  const subjects = (...args) => sandbox.json(["log", ...args]).commits.map(({ subject }) => subject);
  expect(subjects("HEAD~3..HEAD~1")).toEqual(["Second", "First"]);
  expect(subjects("HEAD", "^HEAD~1")).toEqual(["By hand"]);
  expect(subjects("-n", "2")).toEqual(["By hand", "Second"]);
  expect(sandbox.turnbook(["log", "HEAD..HEAD"])).toBe("No commits.");
  expect(sandbox.run(BINARY, ["log", "nowhere"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nowhere"),
  });
  expect(sandbox.run(BINARY, ["log", "--", "--output=x"]).status).toBe(1);
  expect(sandbox.run(BINARY, ["log", "-n", "0"]).status).toBe(2);
  expect(new Sandbox({ unborn: true }).turnbook(["log"])).toBe("No commits.");
});

test("a checkpoint that two commits name counts once in the total", () => {
  const sandbox = history();
  const before = sandbox.json(["log"]).total;
  sandbox.git(["commit", "-q", "--allow-empty", "-C", "HEAD~1"]);
  const { total, commits } = sandbox.json(["log"]);
  expect(commits[0].token_usage.input_tokens).toBe(1050);
  expect(total).toEqual({ ...before, commits: 5, linked_commits: 3 });
});

test("a clone without a store gives the same log", () => {
  const sandbox = history();
  expect(sandbox.json(["log"])).toEqual(sandbox.json(["log"], cloneWithoutStore(sandbox)));
});

test("a damaged checkpoint is named and left out, and the others are still counted", () => {
  const sandbox = history();
  const id = forgeCheckpoint(sandbox, "HEAD~1", { "metadata.json": () => "{" });
  const { status, stdout, stderr } = sandbox.run(BINARY, ["log"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Second +unknown +unknown\n/);
  expect(stdout).toContain("Tokens: 300 in, 30 out");
  expect(stdout).toContain("Not counted: 1 checkpoint");
  expect(stderr).toContain(`checkpoint ${id} is damaged`);
});

test("Markdown shows a prompt and a subject as the text that they are", () => {
  const sandbox = new Sandbox();
  new ClaudeSession(sandbox).turn(
    "`a` | ``b`` <img src=x> @team #1 [c](https://example.com)\n\n# d \\| *e*\x1b",
    "a.txt",
  );
  sandbox.commit("Fix </td> | & ~~this~~");
  const markdown = sandbox.turnbook(["log", "--format", "markdown", "-n", "1"]);
  const cells = Array.from(Bun.markdown.html(markdown).matchAll(/<td[^>]*>(.*?)<\/td>/g), ([, cell]) => cell);
  expect(cells.slice(1, 6)).toEqual([
    "<code>Fix &lt;/td&gt; | &amp; ~~this~~</code>",
    "Claude Code",
    "<code>`a` | ``b`` &lt;img src=x&gt; @team #1 [c](https://example.com) # d \\ | *e*\\u001b</code>",
    "",
    "330",
  ]);
  expect(cells).toHaveLength(7);
});

test("the total says when a checkpoint's usage is unknown", () => {
  const sandbox = history();
  new ClaudeSession(sandbox).prompt("Add d").write("d.txt", "d\n").stop();
  sandbox.commit("No figures");
  expect(sandbox.turnbook(["log"])).toMatch(/1,350 in[^]*Not counted: 1 checkpoint of unknown usage$/);
});

test("Entire's checkpoints are listed and searched, and a session that both tools recorded counts once", () => {
  const sandbox = history();
  const [{ session_id: recorded }] = sandbox.sessions();
  const theirs = { aaaaaaaaaaaa: recorded, bbbbbbbbbbbb: "only-theirs" };
  const files = Object.entries(theirs).flatMap(([id, session_id]) => {
    const session = { session_id, agent: "Claude Code", token_usage: { input_tokens: 7, output_tokens: 1 } };
    return Object.entries({
      "metadata.json": JSON.stringify({ sessions: [{ metadata: "/0/metadata.json" }] }),
      "0/metadata.json": JSON.stringify(session),
      "0/prompt.txt": "Their prompt",
    }).map(([path, text]) =>
      `M 100644 inline ${id.slice(0, 2)}/${id.slice(2)}/${path}\ndata ${text.length}\n${text}\n`
    );
  });
  const input = `commit refs/heads/entire/checkpoints/v1\ncommitter E <e@example.com> 1 +0000\ndata 0\n${
    files.join("")
  }`;
  sandbox.git(["fast-import", "--quiet"], { input });
  for (const id of Object.keys(theirs)) sandbox.commit(`Theirs\n\nEntire-Checkpoint: ${id}`);

  expect(sandbox.json(["log"]).total).toMatchObject({
    checkpoints_without_usage: 0,
    token_usage: { input_tokens: 1357 },
  });
  expect(sandbox.json(["search", "their prompt"]).matches).toMatchObject([{
    session_id: "only-theirs",
    subject: "Theirs",
  }]);
});
