import { expect, test } from "bun:test";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { cloneWithoutStore } from "../support/forged-checkpoints.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

function start() {
  const sandbox = new Sandbox();
  return { sandbox, session: new ClaudeSession(sandbox) };
}

function logCall(session, name, input) {
  session.row("assistant", { id: crypto.randomUUID(), content: [{ type: "tool_use", name, input }] });
}

/** A Write that is in the transcript too. */
function write(session, path, content) {
  logCall(session, "Write", { file_path: join(session.cwd, path), content });
  return session.write(path, content);
}

function edit(session, path, old_string, new_string) {
  const { sandbox } = session;
  const input = { file_path: join(session.cwd, path), old_string, new_string };
  logCall(session, "Edit", input);
  return session.tool("Edit", input, () => sandbox.write(path, sandbox.read(path).replace(old_string, new_string)));
}

/** Each line's sources as `prompt` or `prompt/task`, with `?` where no tool call shows the line. */
function blamed(sandbox, file, options) {
  const { lines, sources } = sandbox.json(["blame", file], options);
  const name = ({ prompt, task_description }) => [prompt, task_description].filter(Boolean).join("/");
  return lines.map((line) =>
    line.sources.map((at) => name(sources[at])).join(" or ") + (line.evidence === "file" ? "?" : "")
  );
}

test("each line gets the prompt and the subagent that wrote it, though they share a commit", () => {
  const { sandbox, session } = start();
  write(session.prompt("One"), "a.js", "function one() {\n  first();\n}\n").stop();
  edit(session.prompt("Two"), "a.js", "  first();\n", "  first();\n  if (second) {\n    go();\n  }\n  done();\n")
    .stop();
  logCall(session.prompt("Three"), "Agent", { prompt: "Add this to a.js:\nthird();" });
  const child = session.spawn("Append").row("user", { content: "Add this" });
  write(child, "a.js", `${sandbox.read("a.js")}third();\n`).stop();
  session.stop();
  const commit = sandbox.commit("All");

  const lastBrace = "One or Two or Three/Append";
  expect(blamed(sandbox, "a.js")).toEqual(["One", "One", "Two", "Two", "Two", "Two", lastBrace, "Three/Append"]);
  expect(blamed(sandbox, "a.js", cloneWithoutStore(sandbox))).toEqual(blamed(sandbox, "a.js"));
  expect(sandbox.turnbook(["blame", "a.js"]).split("\n")[7].split(/ {2,}/))
    .toEqual([commit.slice(0, 8), `claude-code ${session.id.slice(0, 8)}`, "Append", "Three", "8) third();"]);
});

test("a file is never given to a session that shared the commit without touching it", () => {
  const { sandbox, session } = start();
  write(session.prompt("Mine"), "a.txt", "same\n").stop();
  write(new ClaudeSession(sandbox).prompt("Theirs"), "sub/a.txt", "same\n").stop();
  sandbox.write("person.txt", "same\n");
  sandbox.commit("Together");
  expect(["a.txt", "sub/a.txt", "person.txt"].flatMap((file) => blamed(sandbox, file))).toEqual(["Mine", "Theirs", ""]);
});

test("a line that no tool call shows is marked as uncertain, with every prompt that may be behind it", () => {
  const { sandbox, session } = start();
  write(session.prompt("One").call(1, 1), "a.txt", "one\n").stop();
  session.prompt("Two").call(1, 1).shell("seq 7 7 >> a.txt").stop();
  sandbox.commit("Both");
  expect(blamed(sandbox, "a.txt")).toEqual(["One", "One or Two?"]);
  expect(sandbox.turnbook(["blame", "a.txt"])).toMatch(/\? .*\(one of 2 prompts\) +2\) 7\n\n\? The session changed/);
});

test("a file that a command wrote goes to the subagent and prompt that ran it, and to no later prompt", () => {
  const { sandbox, session } = start();
  session.prompt("One").spawn("Generate").shell("seq 7 7 > a.txt").stop();
  session.stop().turn("Two", "b.txt");
  sandbox.commit("Both");
  expect(blamed(sandbox, "a.txt")).toEqual(["One/Generate?"]);
});

test("work that was split over commits is traced to the conversation in the first", () => {
  const { sandbox, session } = start();
  write(write(session.prompt("One"), "a.txt", "one\n"), "b.txt", "b\n").stop();
  sandbox.git(["add", "b.txt"]);
  sandbox.git(["commit", "-qm", "Only b"]);
  edit(session.prompt("Two"), "a.txt", "one\n", "one\ntwo\n").stop();
  sandbox.commit("Now a");
  expect(blamed(sandbox, "a.txt")).toEqual(["One", "Two"]);
});

test.each(['a "b"\tü\\.txt', "-x*[a].txt", ":(top)new\nline"])(
  "%j is followed through a rename, from a subfolder",
  (name) => {
    const { sandbox, session } = start();
    write(session.prompt("One"), `sub/${name}`, "one\ntwo\nthree\n").stop();
    const commit = sandbox.commit("Add");
    const options = { cwd: join(sandbox.repo, "sub") };
    expect(sandbox.turnbook(["blame", "--", name], options)).toContain("One  1) one");
    sandbox.git(["--literal-pathspecs", "mv", "--", name, "renamed.txt"], options);
    sandbox.commit("Rename");
    expect(blamed(sandbox, "renamed.txt", options)).toEqual(["One", "One", "One"]);
    expect(sandbox.json(["blame", "renamed.txt"], options))
      .toMatchObject({ file: "sub/renamed.txt", lines: { 0: { commit, path: `sub/${name}` } } });
  },
);

test("uncommitted lines and new files have no commit, and their text cannot steer the terminal", () => {
  const { sandbox } = start();
  sandbox.write("README.md", "A project.\nnew\x1b[2J\r\n");
  sandbox.write("new.txt", "a\n\nb");
  expect(sandbox.turnbook(["blame", "README.md"])).toMatch(/^\w{8} +1\) A project\.\nuncommitted +2\) new\\u001b\[2J$/);
  expect(sandbox.json(["blame", "new.txt"]).lines).toMatchObject(
    ["a", "", "b"].map((text) => ({ text, commit: null })),
  );
});

test.each([["absent.txt", "does not exist"], [".", "is not a file"], ["../home/.gitconfig", "outside the repository"]])(
  "blaming %s fails and says why",
  (file, reason) => {
    expect(new Sandbox().run(BINARY, ["blame", file])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
  },
);
