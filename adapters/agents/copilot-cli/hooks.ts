/** Reads Copilot CLI's hook payloads. They have a timestamp, but no id for a turn or a tool call. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { digest } from "../../../machines/digest.ts";
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation, Thread, Tool } from "../facts.ts";
import { patchHeaders } from "../patch-files.ts";
import { parseInput } from "../payload.ts";
import { transcriptOf } from "./folders.ts";
import { type Payload, payloadSchema, type ToolArguments } from "./schemas.ts";
import { editsOf, isNotification, parseArguments, SHELL_TOOLS, taskKey } from "./tools.ts";

/** A subagent that is out of budget may still collect what its own subagents found. */
const REPORT_TOOLS = ["read_agent", "list_agents", "task_complete"];

/** Ends the result of a command that outlasted its call. */
const STILL_RUNNING = /<[^<>]*still running[^<>]*>\s*$/;

export function observe(event: string, input: unknown): Observation | null {
  // Editors run the hooks in `.github/hooks` too, with payloads in the style of Claude Code.
  if (input instanceof Object && (["hookEventName", "session_id", "agent_id"].some((key) => key in input))) return null;
  const payload = parseInput(payloadSchema, input, "not a Copilot CLI payload");
  const { sessionId, agentId, timestamp, transcriptPath, toolResult } = payload;
  const args = parseArguments(payload.toolArgs);
  const kept = { ...args, file_text: undefined, new_str: undefined, input: args.input && patchHeaders(args.input) };
  const note = runningNote(toolResult);
  const trimmed = { ...payload, toolArgs: kept, toolResult: toolResult && { ...toolResult, textResultForLlm: note } };
  // A repeated end must end the session again, because any hook reopens it.
  const isKeyed = typeof timestamp === "number" && event !== "sessionEnd";
  return {
    thread: agentId
      ? { id: agentId, transcript: null }
      : { id: sessionId, transcript: transcriptPath ?? transcriptOf(sessionId) },
    origin: agentId ? originOf(payload) : undefined,
    cwd: payload.cwd || process.cwd(),
    deliveryKey: isKeyed ? `${event}:${digest(JSON.stringify(input))}` : undefined,
    facts: factsOf(event, payload, args),
    gate: event === "preToolUse" ? gateOf(payload, args, isKeyed) : undefined,
    payload: trimmed,
  };
}

function runningNote(result: Payload["toolResult"]): string | undefined {
  return result?.textResultForLlm?.slice(-500).match(STILL_RUNNING)?.[0];
}

/** A subagent's `sessionId` is its own id, or in some hooks an id that nothing else has. */
function originOf({ sessionId, parentAgentId, agentType }: Payload): { parent: Thread; type?: string | null } {
  const id = parentAgentId ?? sessionId;
  const transcript = transcriptOf(id);
  return { parent: { id, transcript: existsSync(dirname(transcript)) ? transcript : null }, type: agentType };
}

function factsOf(event: string, payload: Payload, args: ToolArguments): Fact[] {
  const { agentId, prompt, toolName, toolResult } = payload;
  switch (event) {
    case "sessionStart":
      return [{ kind: "launch" }];
    case "userPromptSubmitted":
      // This is the only hook of a subagent that is put back to work.
      if (agentId) return [{ kind: "work" }];
      if (isNotification(prompt)) return [{ kind: "report", key: null, from: null }];
      return [{ kind: "prompt", key: null, text: prompt ?? null }];
    case "preToolUse":
      return [{ kind: "tool_start", tool: toolOf(toolName ?? "", args) }];
    case "postToolUse":
    case "postToolUseFailure": {
      const tool = toolOf(toolName ?? "", args);
      if (tool.shell && runningNote(toolResult)) return [];
      const failed = event === "postToolUseFailure" || (toolResult?.resultType ?? "success") !== "success";
      return [{ kind: "tool_end", tool: toolName === "task" ? { key: taskKey(payload.toolArgs) } : tool, failed }];
    }
    case "subagentStart":
      return [{ kind: "work" }];
    case "agentStop":
    case "subagentStop":
      return [{ kind: "stop", live: "unsaid" }];
    case "sessionEnd":
      return [{ kind: "end", tentative: payload.reason === "complete" }];
    default:
      if (!/^[a-z]+[A-Z][A-Za-z]+$|^notification$/.test(event)) throw new Failure("not a Copilot CLI event");
      return [];
  }
}

function toolOf(name: string, args: ToolArguments): Tool {
  if (!SHELL_TOOLS.includes(name)) return { key: null, edits: editsOf(name, args) };
  const command = args.command ?? "";
  // Commands run side by side, and only its text pairs one's end with its start.
  return { key: `shell:${digest(command)}`, shell: { command, background: args.mode === "async" || !!args.detach } };
}

function gateOf({ toolName, toolArgs }: Payload, { agent_id }: ToolArguments, isKeyed: boolean): Gate {
  const name = toolName ?? "";
  // Without a key for the delivery, a second call with the same arguments would pass for a repeat of the hook.
  if (name === "task") return { kind: "spawn", key: isKeyed ? taskKey(toolArgs) : null, count: 1 };
  if (name === "write_agent") return { kind: "revive", key: null, target: agent_id ?? null };
  return REPORT_TOOLS.includes(name) ? { kind: "report" } : { kind: "tool", key: null };
}
