/**
 * Records a Claude Code session of 200 subagents and over 10,000 journal entries in the current repository, through the
 * hooks' own code but in one process. Run it with a throw-away HOME.
 */
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { agent } from "../../adapters/agents/claude-code/agent.ts";
import { now } from "../../adapters/clock.ts";
import { recordHook } from "../../recorder/agent-hook.ts";
import { currentRepository } from "../../recorder/records.ts";

const [TURNS, PER_TURN, TOOLS] = [10, 20, 16];
const OUTPUT = "export const value = compute(42);\n".repeat(60);
const here = currentRepository();
const session = "5b1f0c7e-3a92-4d68-b7e4-90c2d1a6f835";
const folder = join(process.env.HOME, ".claude/projects/-repo");
const transcriptOf = (child) => join(folder, child ? `${session}/subagents/agent-${child}.jsonl` : `${session}.jsonl`);
let serial = 0;
let promptId;

function advance(ms) {
  process.env.TURNBOOK_CLOCK_OFFSET_MS = String(now() - Date.now() + ms);
}

async function hook(event, fields, child) {
  const who = child ? { agent_id: child, agent_type: "general-purpose" } : {};
  const payload = { session_id: session, transcript_path: transcriptOf(), cwd: here.root, prompt_id: promptId };
  const observation = agent.observe(event, { ...payload, ...who, ...fields });
  await recordHook({ agent: "claude-code", event, observation }, { home: here, here }, () => {});
}

function row(type, message, child, fields = {}) {
  const line = { type, uuid: `row-${++serial}`, timestamp: new Date(now()).toISOString(), message, ...fields };
  mkdirSync(dirname(transcriptOf(child)), { recursive: true });
  appendFileSync(transcriptOf(child), `${JSON.stringify(line)}\n`);
}

function call(block, child) {
  const usage = {
    input_tokens: 900 + serial % 700,
    output_tokens: 150 + serial % 400,
    cache_read_input_tokens: 30_000,
  };
  const message = { id: `msg_${serial}`, model: "claude-opus-5-6", content: [block], usage };
  row("assistant", message, child, { requestId: `req_${serial}` });
}

async function tool(name, input, child) {
  const fields = { tool_name: name, tool_input: input, tool_use_id: `toolu_${serial}` };
  call({ type: "tool_use", id: fields.tool_use_id, name, input }, child);
  await hook("PreToolUse", fields, child);
  advance(1500);
  await hook("PostToolUse", fields, child);
  row("user", { content: [{ type: "tool_result", tool_use_id: fields.tool_use_id, content: OUTPUT }] }, child);
}

async function prompt(text, turnOrigin) {
  promptId = `prompt-${++serial}`;
  await hook("UserPromptSubmit", { prompt: text });
  row("user", { content: text }, null, { promptId, turnPromptId: promptId, turnOrigin });
}

advance(-6 * 3_600_000);
for (let turn = 0; turn < TURNS; turn++) {
  advance(20 * 60_000);
  await prompt(`Port batch ${turn + 1} of the packages to the new API`, "human");
  const children = Array.from({ length: PER_TURN }, (_, index) => `a${1e15 + turn * PER_TURN + index}`);
  for (const [index, child] of children.entries()) {
    const description = `Port package ${turn * PER_TURN + index + 1}`;
    await tool("Agent", { description });
    await hook("SubagentStart", {}, child);
    row("user", { content: description }, child);
    writeFileSync(
      transcriptOf(child).replace(/l$/, "").replace(".json", ".meta.json"),
      JSON.stringify({ description }),
    );
  }
  await hook("Stop", { background_tasks: children.map((id) => ({ id, type: "subagent", status: "running" })) });
  for (let round = 0; round < 2 * TOOLS; round++) {
    for (const [index, child] of children.entries()) {
      const last = TOOLS - 5 + index * 7 % 11;
      if (round <= last) await tool("Read", { file_path: join(here.root, `src/part-${round}.ts`) }, child);
      if (round === last) await hook("SubagentStop", { background_tasks: [{ id: child, type: "subagent" }] }, child);
    }
  }
  await prompt(`<task-notification>\n<task-id>${children[0]}</task-id>\n</task-notification>`, "task_notification");
  advance(40_000);
  call({ type: "text", text: `Batch ${turn + 1} is ported.` });
  await hook("Stop", { background_tasks: [] });
}
