/** The agents that cannot be run here, under `metadata_only`. Text is looked for after every hook, in every byte. */
import { expect, test } from "bun:test";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { everythingKept } from "../support/team.ts";

const TEXT = "confidential words";
const command = `echo ${TEXT}`;

const STORIES = {
  antigravity(box, hook) {
    const fileOf = (id) =>
      join(box.home, ".gemini/antigravity-cli/brain", id, ".system_generated/logs/transcript_full.jsonl");
    const of = (id) => ({ conversationId: id, transcriptPath: fileOf(id), cwd: box.repo });
    const spawn = { name: "invoke_subagent", args: { TypeName: "self", Role: TEXT, Prompt: TEXT } };
    const message = { name: "send_message", args: { Recipient: TEXT, Message: TEXT } };
    box.append(fileOf("p"), { step_index: 0, type: "USER_INPUT", content: TEXT });
    hook("PreInvocation", { ...of("p"), invocationNum: 0, lastUserInput: TEXT });
    box.append(fileOf("p"), { step_index: 1, type: "PLANNER_RESPONSE", content: TEXT, tool_calls: [spawn, message] });
    hook("PreToolUse", { ...of("p"), stepIdx: 2, toolCall: spawn });
    const content = 'Created the following subagents: {"conversationId": "c"}';
    box.append(fileOf("p"), { step_index: 2, type: "GENERIC", content });
    box.append(fileOf("c"), { step_index: 0, type: "SYSTEM_MESSAGE", content: `[Message] sender=p content=${TEXT}` });
    hook("PreToolUse", { ...of("c"), stepIdx: 1, toolCall: { name: "run_command", args: { CommandLine: command } } });
    box.write("a.txt", "a\n");
    for (const id of ["c", "p"]) hook("Stop", { ...of(id), fullyIdle: true, lastUserInput: TEXT });
  },
  cursor(box, hook) {
    const transcript_path = join(box.home, "agent-transcripts/p/p.jsonl");
    const common = { conversation_id: "p", generation_id: "g", workspace_roots: [box.repo], transcript_path };
    const task = { ...common, subagent_id: "t", task: TEXT, description: TEXT, summary: TEXT };
    const said = { role: "user", message: { content: TEXT } };
    box.append(transcript_path, said);
    hook("beforeSubmitPrompt", { ...common, prompt: TEXT });
    hook("subagentStart", task);
    box.append(join(transcript_path, "../subagents/c.jsonl"), said);
    hook("preToolUse", { ...common, conversation_id: "c", tool_name: "Shell", tool_input: { command } });
    box.write("a.txt", "a\n");
    hook("subagentStop", task);
    hook("stop", common);
  },
  "factory-droid"(box, hook) {
    const fileOf = (id) => join(box.home, ".factory/sessions", `${id}.jsonl`);
    const of = (id) => ({ session_id: id, transcript_path: fileOf(id), cwd: box.repo });
    const say = (role, content) => box.append(fileOf("p"), { type: "message", message: { role, content } });
    box.append(fileOf("p"), { type: "session_start", title: TEXT });
    say("user", TEXT);
    hook("UserPromptSubmit", { ...of("p"), prompt: TEXT });
    const input = { description: TEXT, prompt: TEXT };
    say("assistant", [{ type: "tool_use", id: "t", name: "Task", input }]);
    hook("PreToolUse", { ...of("p"), tool_name: "Task", tool_input: input });
    box.append(fileOf("c"), { type: "session_start", callingSessionId: "p", sessionTitle: `worker: ${TEXT}` });
    hook("PreToolUse", { ...of("c"), tool_name: "Execute", tool_input: { command } });
    box.write("a.txt", "a\n");
    for (const id of ["c", "p"]) hook("Stop", of(id));
  },
};

test.each(Object.keys(STORIES))("no word of a %s session with a subagent is ever stored", (agent) => {
  const box = new Sandbox({ agents: [agent] });
  box.write(".git/turnbook/settings.json", '{"metadata_only": true}');
  box.turnbook(["budget", "set", "--max-spawns", "5"]);
  const isKept = () => everythingKept(box).includes("confidential");
  STORIES[agent](box, (event, payload) => {
    box.hook(agent, event, payload);
    expect({ event, isKept: isKept() }).toEqual({ event, isKept: false });
  });
  box.commit("Work");
  expect(box.explain()).toMatchObject([{
    files_touched: ["a.txt"],
    sessions: [{ tasks: [{ task_description: null }] }],
  }]);
  expect(isKept()).toBe(false);
});
