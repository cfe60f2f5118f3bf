import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { cloneWithoutStore, forgeCheckpoint } from "../support/forged-checkpoints.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

function history() {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox);
  session.prompt('Fix the "Größe" of C:\\temp (a.*b)').call(1, 1, { text: `${"x".repeat(99)} retry\x1b[2J logic` });
  session.row("user", { content: [{ type: "tool_result", tool_use_id: "t", content: "tool output" }] });
  session.write("a.txt", "a\n").stop();
  const first = sandbox.commit("First");
  const child = session.prompt("Delegate").spawn("Help");
  child.call(1, 1, { text: "The RETRY is done" }).write("b.txt", "b\n").stop();
  session.stop();
  return { sandbox, child, first, second: sandbox.commit("Second") };
}

const shared = history();
const found = (text, { sandbox } = shared) => sandbox.json(["search", text]).matches;

test("replies of sessions and subagents are found in any case, newest first, with their commits", () => {
  expect(found("retry")).toMatchObject([
    {
      commit: shared.second,
      subject: "Second",
      task_id: shared.child.id,
      role: "assistant",
      snippet: { match: "RETRY" },
    },
    { commit: shared.first, task_id: null, snippet: { before: `…${"x".repeat(59)} `, after: "\x1b[2J logic" } },
  ]);
  expect(shared.sandbox.turnbook(["search", "retry"])).toMatch(
    /^commit \w{8} {2}First\n {2}reply {2}….* retry\\u001b\[2J/m,
  );
});

test.each(['"GRÖßE"', "gro\u0308ße", "c:\\temp", "(a.*b)"])("%s is found as it was typed, once", (text) => {
  expect(found(text)).toMatchObject([{ role: "user", commit: shared.first }]);
});

test.each(["F.x", "tool output", "sessionId", '\\"Größe'])(
  "%s matches no pattern, tool result or JSON syntax",
  (text) => {
    expect(found(text)).toEqual([]);
  },
);

test("empty text is wrong usage", () => {
  expect(shared.sandbox.run(BINARY, ["search", " "]).status).toBe(2);
});

test("a clone without a store finds the commit that a forge squashed the work into", () => {
  const { sandbox } = history();
  const clone = cloneWithoutStore(sandbox);
  const message = `Squashed\n\n${sandbox.git(["log", "-2", "--format=%B"])}`;
  sandbox.git(["reset", "-q", "--soft", "HEAD~2"], clone);
  const squashed = sandbox.commit(message, clone);
  expect(sandbox.json(["search", "retry"], clone).matches.map(({ commit }) => commit)).toEqual([squashed, squashed]);
});

test("damaged lines, unknown agents and damaged checkpoints are passed over, and the last two are named", () => {
  const own = history();
  const { sandbox } = own;
  forgeCheckpoint(sandbox, own.first, { "0/transcript.jsonl": (text) => `{\nnull\n[1]\n${text}` });
  forgeCheckpoint(sandbox, own.second, { "metadata.json": (text) => text.replaceAll("claude-code", "constructor") });
  expect(found("retry", own)).toMatchObject([{ commit: own.first }]);
  expect(found("delegate", own)).toMatchObject([{ agent: "constructor" }]);
  expect(sandbox.run(BINARY, ["search", "retry"]).stderr).toContain("unknown agent constructor");
  expect(sandbox.turnbook(["explain", "--transcript"])).toContain("cannot read the transcripts of constructor");

  forgeCheckpoint(sandbox, own.second, { "calls.jsonl": () => "nonsense\n" });
  expect(sandbox.json(["search", "retry"]))
    .toMatchObject({ matches: [{ commit: own.first }], problems: [expect.stringContaining("is damaged")] });
});
