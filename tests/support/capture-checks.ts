/** Checks recordings whose ledger counts cache reads and writes as input, and names each call's script in `who`. */
import { expect, test } from "bun:test";
import { capturesOf, playCapture } from "./captures.ts";
import { Sandbox } from "./sandbox.ts";

const ROOT_SCRIPTS = ["MAIN", "AGAIN"];

/** The usage of these calls of a ledger. */
export function served(calls) {
  const sum = (name) => calls.reduce((total, call) => total + call[name], 0);
  return {
    input_tokens: sum("input") - sum("cached") - sum("cacheWrite"),
    cache_read_tokens: sum("cached"),
    cache_creation_tokens: sum("cacheWrite"),
    output_tokens: sum("output"),
    api_call_count: calls.length,
  };
}

function total(usages) {
  const names = Object.keys(served([]));
  return Object.fromEntries(names.map((name) => [name, usages.reduce((sum, usage) => sum + (usage?.[name] ?? 0), 0)]));
}

/** The recording with other hooks. */
export function withHooks(text, change) {
  const capture = JSON.parse(text);
  return JSON.stringify({ ...capture, hooks: change(capture.hooks) });
}

/**
 * Declares the tests of an agent's recordings. `expected` gives, by name, the sessions (oldest first) that differ from
 * one ended session with one turn and no files or tasks. `unheard` picks the ledger's calls that no hook told of.
 */
export function testCaptures(agent, expected) {
  const captures = capturesOf(agent);
  const deliveries = [["once", (hook) => [hook]], ["twice", (hook) => [hook, hook]]];
  for (const [often, repeat] of deliveries) {
    test.each(captures)(
      `the recording %s, with each hook delivered ${often}, gives what the API served`,
      (name, text) => {
        const { sessions: shapes = [{}], unheard = () => false } = expected[name] ?? {};
        const sandbox = new Sandbox({ agents: [agent] });
        if (text.includes('"/repo-wt"')) sandbox.git(["worktree", "add", "-q", `${sandbox.repo}-wt`]);
        const { ledger } = playCapture(sandbox, agent, withHooks(text, (hooks) => hooks.flatMap(repeat)));
        const logged = ledger.filter(({ who }) => who !== "aux");
        const calls = logged.filter((call, index) => !unheard(call, index));
        const sessions = sandbox.sessions().reverse();

        const usual = { agent, state: "ended", turn_count: 1, files_touched: [], tasks: [] };
        expect(sessions).toMatchObject(shapes.map((shape) => ({ ...usual, ...shape })));
        const own = calls.filter(({ who }) => ROOT_SCRIPTS.includes(who));
        expect(total(sessions.map(({ token_usage }) => token_usage))).toEqual(served(own));
        expect(total(sessions.map(({ total_token_usage }) => total_token_usage))).toEqual(served(calls));
        for (const { session_id, tasks } of sessions) for (const task of tasks) expect(task.parent_id).toBe(session_id);
        expect(sandbox.json(["usage", "--all"]).total).toMatchObject(served(logged));
        expect(sandbox.faults()).toEqual([]);
      },
    );
  }
}
