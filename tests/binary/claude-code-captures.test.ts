import { expect, test } from "bun:test";
import { capturesOf, playCapture } from "../support/captures.ts";
import { Sandbox } from "../support/sandbox.ts";

/** What the API served to the calls that reach a transcript. An aborted call's row has only its first output token. */
function served(calls) {
  const sum = (name) => calls.reduce((total, { usage }) => total + usage[name], 0);
  if (calls.length === 0) return null;
  return expect.objectContaining({
    input_tokens: sum("input_tokens"),
    cache_read_tokens: sum("cache_read_input_tokens"),
    cache_creation_tokens: sum("cache_creation_input_tokens"),
    ...calls.every(({ inTranscript }) => inTranscript === "exact") && { output_tokens: sum("output_tokens") },
    api_call_count: calls.length,
  });
}

test.each(capturesOf("claude-code"))("the recording %s gives what the API served, to the right owners", (_, text) => {
  const sandbox = new Sandbox();
  const { ledger, files } = playCapture(sandbox, "claude-code", text);
  const calls = ledger.filter(({ inTranscript }) => ["exact", "partial"].includes(inTranscript));
  const sessions = sandbox.sessions();

  for (const { session_id, token_usage, turn_count, tasks } of sessions) {
    expect(token_usage).toEqual(served(calls.filter(({ session, agent }) => session === session_id && !agent)));
    for (const task of tasks) {
      expect(task.token_usage).toEqual(served(calls.filter(({ agent }) => agent === task.task_id)));
      expect(task.state).not.toBe("running");
      expect(task.task_description).toStartWith("task ");
    }
    const rows = Object.entries(files).find(([path]) => path.endsWith(`${session_id}.jsonl`))[1];
    const prompts = rows.filter((row) =>
      ["human", "sdk"].includes(row.turnOrigin) && row.promptId === row.turnPromptId && !row.forkedFrom &&
      !row.isCompactSummary
    );
    // A cleared conversation's first turn can be a report from the subagent that outlived the last one.
    expect(turn_count).toBe(Math.max(prompts.length, 1));
  }
  const owners = sessions.flatMap(({ session_id, tasks }) => [session_id, ...tasks.map(({ task_id }) => task_id)]);
  expect(owners.sort()).toEqual([...new Set(calls.map(({ session, agent }) => agent ?? session))].sort());
  expect(sandbox.faults()).toEqual([]);
});
