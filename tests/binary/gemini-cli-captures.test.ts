import { describe, expect, test } from "bun:test";
import { served } from "../support/capture-checks.ts";
import { capturesOf, playCapture } from "../support/captures.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Each recording's turns and files, and its subagents' files by the script that they followed. */
const EXPECTED = {
  "b-edit-commit": { files: ["README.md", "new.txt"] },
  "c-subagent": { tasks: { CHILD: ["child.txt"] } },
  "c-subagent-parallel": { tasks: { ONE: ["one.txt"], TWO: ["two.txt"] } },
  "d-output-variants": { tasks: { exit2silent: [], exit1: [], garbage: [], braces: [] } },
  "e-resume": { turns: 2, files: ["new.txt"] },
};

describe.each([1, 2])("with each hook delivered %d times", (times) => {
  test.each(capturesOf("gemini-cli"))(
    "the recording %s gives what the API served, to the right owners",
    (name, text) => {
      const sandbox = new Sandbox({ agents: ["gemini-cli"] });
      const { ledger, hooks, files: logs } = JSON.parse(text);
      const repeated = hooks.flatMap((hook) => Array(times).fill(hook));
      playCapture(sandbox, "gemini-cli", JSON.stringify({ hooks: repeated, files: logs }));
      const recorded = served(ledger.filter(({ who }) => who !== "aux"));
      expect(sandbox.json(["usage", "--all"]).total).toMatchObject(recorded);
      // In an untrusted folder, and in a subfolder, Gemini CLI runs no hook.
      if (hooks.length === 0) return expect(sandbox.sessions()).toEqual([]);

      const { turns = 1, files = [], tasks = {} } = EXPECTED[name] ?? {};
      const [session, ...others] = sandbox.sessions();
      expect(others).toEqual([]);
      expect(session).toMatchObject({
        session_id: hooks[0].payload.session_id,
        state: "ended",
        turn_count: turns,
        files_touched: [...files, ...Object.values(tasks).flat()],
        token_usage: served(ledger.filter(({ who }) => who === "MAIN" || who === "AGAIN")),
        total_token_usage: recorded,
      });
      expect(session.tasks).toHaveLength(Object.keys(tasks).length);
      for (const [script, files_touched] of Object.entries(tasks)) {
        const task = session.tasks.find(({ task_description }) => task_description.startsWith(`[[${script}]]`));
        expect(task).toMatchObject({
          parent_id: session.session_id,
          subagent_type: "generalist",
          state: "finished",
          files_touched,
          token_usage: served(ledger.filter(({ who }) => who === script)),
        });
        expect(Object.keys(logs)).toContainEqual(expect.stringContaining(`/${task.task_id}.jsonl`));
      }
      expect(sandbox.faults()).toEqual([]);
    },
  );
});
