import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";

/** A session as a list of steps: a function changes the world, and an array is a set of hooks that race. */
const SESSIONS = {
  "antigravity": (sandbox) => {
    const path = (id) => join(sandbox.home, `brain/${id}/.system_generated/logs/transcript_full.jsonl`);
    const hook = (
      id,
      event,
      fields,
    ) => [event, { conversationId: id, transcriptPath: path(id), cwd: sandbox.repo, ...fields }];
    const next = { parent: 0, child: 0 };
    const log = (id, type, fields) => () =>
      sandbox.append(path(id), {
        step_index: next[id]++,
        type,
        status: "DONE",
        created_at: "2026-11-20T17:40:10Z",
        ...fields,
      });
    const call = (id, tokens, ...tool_calls) =>
      log(id, "PLANNER_RESPONSE", { input_tokens: tokens, output_tokens: 1, tool_calls });
    const message = (id, from) =>
      log(id, "SYSTEM_MESSAGE", { content: `[Message] timestamp=0 sender=${from} content=Hello` });
    const pre = (id, invocationNum, initialNumSteps) => hook(id, "PreInvocation", { invocationNum, initialNumSteps });
    const write = { name: "write_file", args: { Path: join(sandbox.repo, "a.txt"), Content: "a\n" } };
    return [
      log("parent", "USER_INPUT", { content: "Delegate" }),
      [hook("parent", "SessionStart"), pre("parent", 0, 1)],
      call("parent", 100, { name: "invoke_subagent", args: { TypeName: "self", Role: "Writer" } }),
      log("parent", "GENERIC", { content: 'Created the following subagent:\n{"conversationId": "child"}' }),
      [hook("child", "SessionStart"), pre("child", 0, 0), pre("parent", 1, 3)],
      call("parent", 200),
      message("child", "parent"),
      call("child", 10, write),
      [hook("parent", "Stop", { fullyIdle: false }), hook("child", "PreToolUse", { toolCall: write, stepIdx: 2 })],
      () => sandbox.write("a.txt", "a\n"),
      log("child", "GENERIC"),
      [hook("child", "PostToolUse", { toolCall: write, stepIdx: 2 })],
      () => sandbox.commit("Add a"),
      call("child", 20, { name: "send_message", args: { Recipient: "parent" } }),
      log("child", "GENERIC"),
      call("child", 30),
      [hook("child", "Stop", { fullyIdle: true }), pre("parent", 0, 4)],
      message("parent", "child"),
      call("parent", 300),
      [hook("parent", "Stop", { fullyIdle: false })],
      log("parent", "USER_INPUT", { content: "Thanks" }),
      [pre("parent", 0, 7)],
      call("parent", 400),
      [hook("parent", "Stop", { fullyIdle: true })],
    ];
  },

  "claude-code": (sandbox) => {
    const main = join(sandbox.home, "projects/parent.jsonl");
    const kid = join(sandbox.home, "projects/parent/subagents/agent-child.jsonl");
    const hook = (
      event,
      prompt_id,
      fields,
    ) => [event, { session_id: "parent", transcript_path: main, cwd: sandbox.repo, prompt_id, ...fields }];
    const child = { agent_id: "child", agent_type: "general-purpose" };
    const prompt = (id, content) => () =>
      sandbox.append(main, { type: "user", promptId: id, turnPromptId: id, message: { content } });
    const call = (file, tokens) => () =>
      sandbox.append(file, {
        type: "assistant",
        message: { id: `m${tokens}`, usage: { input_tokens: tokens, output_tokens: 1 } },
      });
    const spawn = { tool_name: "Agent", tool_use_id: "t1", tool_input: { description: "Writer" } };
    const write = {
      ...child,
      tool_name: "Write",
      tool_use_id: "t2",
      tool_input: { file_path: join(sandbox.repo, "a.txt") },
    };
    const background_tasks = [{ id: "child", type: "subagent", status: "running" }];
    const report = "<task-notification><task-id>child</task-id></task-notification>";
    return [
      [hook("SessionStart"), hook("UserPromptSubmit", "p1", { prompt: "Delegate" })],
      prompt("p1", "Delegate"),
      call(main, 100),
      [hook("PreToolUse", "p1", spawn)],
      [
        hook("PostToolUse", "p1", { ...spawn, tool_response: { status: "async_launched", agentId: "child" } }),
        hook("SubagentStart", "p1", child),
      ],
      call(kid, 10),
      [hook("Stop", "p1", { background_tasks }), hook("PreToolUse", "p1", write)],
      call(main, 200),
      () => sandbox.write("a.txt", "a\n"),
      [hook("PostToolUse", "p1", write)],
      () => sandbox.commit("Add a"),
      call(kid, 20),
      call(kid, 30),
      [hook("SubagentStop", "p1", { ...child, background_tasks }), hook("UserPromptSubmit", "p2", { prompt: report })],
      prompt("p2", report),
      [hook("Stop", "p2", { background_tasks: [] })],
      call(main, 300),
      [hook("UserPromptSubmit", "p3", { prompt: "Thanks" }), hook("Stop", "p2", { background_tasks: [] })],
      prompt("p3", "Thanks"),
      call(main, 400),
      [hook("Stop", "p3", { background_tasks: [] })],
    ];
  },
};

test.each(Object.keys(SESSIONS))(
  "repeating %s's hooks, or reordering those that race, changes no total",
  async (agent) => {
    const deliveries = fc.iterator(fc.record({ copies: fc.integer({ min: 1, max: 3 }), rank: fc.nat() }), {
      minLength: Infinity,
    });
    await fc.assert(
      fc.property(deliveries, (choices) => {
        const sandbox = new Sandbox({ agents: [agent] });
        for (const step of SESSIONS[agent](sandbox)) {
          if (!Array.isArray(step)) {
            step();
            continue;
          }
          const copies = step.flatMap((hook) => Array(choices.next().value.copies).fill(hook));
          const shuffled = copies.map((hook) => ({ hook, rank: choices.next().value.rank })).sort((a, b) =>
            a.rank - b.rank
          );
          for (const { hook } of shuffled) expect(sandbox.hook(agent, ...hook)).toBe("");
        }
        expect(sandbox.sessions()).toMatchObject([{
          state: "idle",
          turn_count: 2,
          token_usage: { input_tokens: 1000, api_call_count: 4 },
          total_token_usage: { input_tokens: 1060, api_call_count: 7 },
          tasks: [{ task_id: "child", state: "finished", files_touched: ["a.txt"] }],
        }]);
        expect(sandbox.explain()).toMatchObject([{
          files_touched: ["a.txt"],
          token_usage: { input_tokens: 660, api_call_count: 6 },
        }]);
      }),
      { seed: 20270102, numRuns: 12, endOnFailure: true },
    );
  },
);
