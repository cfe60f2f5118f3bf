import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const sandbox = new Sandbox();
const session = new ClaudeSession(sandbox);
session.prompt("Add a greeting\nin two lines").call(10, 1, { text: "Sure.\x1b]0;title\x07\rcommit forged\u202e" });
session.row("assistant", {
  id: "m1",
  content: [{ type: "tool_use", id: "t", name: "Bash", input: { command: "seq" } }],
});
session.row("user", { content: [{ type: "tool_result", tool_use_id: "t", content: "1\n2\n3\n4\n5\nthe last line" }] });
const child = session.spawn("Write the file");
child.row("user", { content: "Write hello.txt" }).call(5, 1, { text: "Grüße written" }).write("hello.txt", "hi\n")
  .stop();
session.stop();
sandbox.commit("Greet");

/** Runs the command on a terminal, and gives what the terminal was sent. */
function onTerminal(command, env) {
  const line = `${BINARY} ${command}`;
  const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
  return sandbox.must("script", args, { env: { TERM: "xterm", ...env } });
}

test("the transcript shows the session's and its subagents' conversations", () => {
  const text = sandbox.turnbook(["explain", "--transcript"]);
  expect(text).toContain("  User    Add a greeting\n          in two lines\n");
  expect(text).toContain('  Tool    Bash {"command":"seq"}\n  Result  1\n');
  expect(text).toContain(
    `subagent ${child.id}  Write the file\n\n  Parent  Write hello.txt\n\n  Agent   Grüße written`,
  );
});

test("long tool output is cut unless it is asked for in full", () => {
  expect(sandbox.turnbook(["explain", "--transcript"])).toContain("4\n          … 2 more lines\n");
  expect(sandbox.turnbook(["explain", "--full"])).toContain("5\n          the last line\n");
});

test("control characters in a transcript are shown, not obeyed", () => {
  expect(sandbox.turnbook(["explain", "--transcript"]))
    .toContain(String.raw`Sure.\u001b]0;title\u0007\u000dcommit forged\u202e`);
});

test("the JSON form holds each thread's messages unchanged", () => {
  const [own, task] = sandbox.json(["explain", "--transcript"]).checkpoints[0].transcripts;
  expect(own).toMatchObject({ agent: "claude-code", session_id: session.id, task_id: null });
  expect(own.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool_call", "tool_result"]);
  expect(own.messages[1].text).toStartWith("Sure.\x1b]0;");
  expect(task).toMatchObject({ task_id: child.id, messages: [{ text: "Write hello.txt" }, { text: "Grüße written" }] });
});

test("only a terminal gets the pager, which is chosen and set up as git's is", () => {
  const env = { PAGER: "sed s/^/pager:$LESS:/" };
  expect(onTerminal("explain --transcript", env)).toContain("pager:FRX:");
  expect(onTerminal("explain --transcript", { ...env, GIT_PAGER: "sed s/^/git:/" })).toStartWith("git:");
  expect(onTerminal("explain --transcript --json", env)).not.toContain("pager:");
  expect(sandbox.turnbook(["explain", "--transcript"], { env })).not.toContain("pager:");
});

test("the text is still shown when the pager is not installed", () => {
  expect(onTerminal("explain --transcript", { PAGER: "no-such-pager" })).toContain("Grüße written");
});
