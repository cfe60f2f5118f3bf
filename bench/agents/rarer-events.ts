/** The hooks that the usual turn does not fire. */
import { randomUUID } from "node:crypto";
import type { AgentName } from "../../adapters/agents/list.ts";
import type { HookCall } from "../project.ts";

/** An agent's events while a tool call is under way, with what each adds to that call's payload. */
function duringTool(child: string): Record<AgentName, Record<string, object>> {
  const subagent = { agent_id: child, agent_type: "helper" };
  const task = { subagent_id: child, task: "Help" };
  return {
    "antigravity": {},
    "claude-code": {
      PostToolUseFailure: {},
      SubagentStart: subagent,
      SubagentStop: subagent,
      Interrupt: {},
      StopFailure: {},
      SessionEnd: {},
    },
    "codex": {
      SubagentStart: { ...subagent, transcript_path: null },
      SubagentStop: subagent,
      Interrupt: {},
      SessionEnd: {},
    },
    "copilot-cli": {
      postToolUseFailure: {},
      subagentStart: { agentId: child },
      subagentStop: { agentId: child },
      sessionEnd: {},
    },
    "cursor": { postToolUseFailure: {}, subagentStart: task, subagentStop: task, sessionEnd: {} },
    "factory-droid": { SubagentStop: {}, Notification: { notification_type: "idle_prompt" }, SessionEnd: {} },
    "gemini-cli": { SessionEnd: {} },
    "opencode": { dispose: {} },
  };
}

/** The hooks before a new session's first turn, and those that cut that turn short after its first two. */
export function rarerEvents(agent: AgentName, [prompt, tool]: HookCall[]): { start: HookCall[]; end: HookCall[] } {
  const event = ["copilot-cli", "cursor"].includes(agent) ? "sessionStart" : "SessionStart";
  return {
    start: agent === "opencode" ? [] : [{ event, payload: prompt!.payload }],
    end: Object.entries(duringTool(randomUUID())[agent])
      .map(([event, more]) => ({ event, payload: { ...tool!.payload, ...more } })),
  };
}
