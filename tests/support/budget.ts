/** Asks the budget's gate as Claude Code does. */
import { randomUUID } from "node:crypto";
import { ClaudeSession } from "./claude-session.ts";
import { BINARY, Sandbox } from "./sandbox.ts";

/** A sandbox with these options of `budget set`, if any, and a session in its first turn. */
export function budgeted(...caps) {
  const sandbox = new Sandbox();
  if (caps.length > 0) sandbox.turnbook(["budget", "set", ...caps]);
  return { sandbox, parent: new ClaudeSession(sandbox).prompt("Delegate") };
}

/** The reason's code in a hook's output, or null where it printed nothing. */
export function reasonOf(output) {
  return output === "" ? null : output.match(/Turnbook refused this call \((\w+)\)/)[1];
}

/** The fields of a PreToolUse payload. */
export function toolCall(name, input = {}, id = `toolu_${randomUUID()}`) {
  return { tool_name: name, tool_input: input, tool_use_id: id };
}

/** Why the session is refused this tool, or null. */
export function tryTool(session, name = "Read", input = {}, id = undefined) {
  return reasonOf(session.hook("PreToolUse", toolCall(name, input, id)));
}

/** Why the session is refused a subagent, or null. */
export function trySpawn(session, id = undefined) {
  return tryTool(session, "Agent", { description: "more" }, id);
}

/** Like `trySpawn`, in a process that runs beside others. */
export async function startSpawn(session, id = undefined) {
  const input = JSON.stringify(session.payload(toolCall("Agent", {}, id)));
  return reasonOf((await session.sandbox.start(BINARY, ["hook", "claude-code", "PreToolUse"], { input }).done).stdout);
}

/** A subagent that starts with no tool call of its own, as in a workflow or a forked skill. */
export function unadmitted(parent) {
  const child = new ClaudeSession(parent.sandbox, { parent });
  child.hook("SubagentStart");
  return child;
}

/** The session's entry in `budget --json`. */
export function standing({ sandbox, id }) {
  return sandbox.json(["budget", id]).sessions[0];
}
