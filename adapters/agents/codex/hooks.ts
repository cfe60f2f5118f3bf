/** Reads Codex's hook payloads. */
import { posix } from "node:path";
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation, Tool } from "../facts.ts";
import { patchEdits, patchHeaders } from "../patch-files.ts";
import { parseInput } from "../payload.ts";
import { metaOf, pathAlias } from "./rollouts.ts";
import { type Payload, payloadSchema } from "./schemas.ts";
import { agentTool } from "./tools.ts";

export function observe(event: string, input: unknown): Observation {
  const payload = parseInput(payloadSchema, input, "not a Codex payload");
  const { session_id, agent_id, tool_name, tool_input } = payload;
  // At a subagent's stop, and only there, `transcript_path` is its parent's.
  const transcript = event === "SubagentStop" ? payload.agent_transcript_path : payload.transcript_path;
  const patch = tool_name === "apply_patch" && tool_input?.command;
  return {
    thread: { id: agent_id ?? session_id, transcript: transcript ?? null },
    origin: agent_id ? { parent: { id: session_id, transcript: null }, type: payload.agent_type } : undefined,
    cwd: payload.cwd || process.cwd(),
    model: payload.model,
    facts: [...transcript || payload.transcript_path ? [] : unloggedCalls(event, payload), ...factsOf(event, payload)],
    gate: event === "PreToolUse" ? gateOf(payload) : undefined,
    payload: patch ? { ...payload, tool_input: { command: patchHeaders(patch) } } : payload,
  };
}

function factsOf(event: string, payload: Payload): Fact[] {
  const turnKey = payload.turn_id ?? null;
  switch (event) {
    case "SessionStart":
      return payload.source === "compact" ? [] : [{ kind: "launch" }];
    case "UserPromptSubmit":
    case "SubagentStart":
      return [{ kind: "prompt", key: turnKey, text: payload.prompt ?? null }];
    case "PreToolUse":
      return [{ kind: "tool_start", tool: toolOf(payload), turnKey }];
    case "PostToolUse":
      return [{ kind: "tool_end", tool: toolOf(payload), failed: false }];
    case "Stop":
    case "SubagentStop":
      return [{ kind: "stop", turnKey, live: "unsaid" }];
    case "Interrupt":
      return [{ kind: "stop", turnKey, live: "unsaid", failed: true }];
    case "SessionEnd":
      return [{ kind: "end" }];
    default:
      if (!/^[A-Z][A-Za-z]+$/.test(event)) throw new Failure("not a Codex event");
      return [];
  }
}

/** An ephemeral session has no transcript. Its usage is unknown, which a budget must not take for none. */
function unloggedCalls(event: string, { session_id, agent_id, turn_id, model = null }: Payload): Fact[] {
  if (!turn_id || !["PreToolUse", "Stop", "SubagentStop"].includes(event)) return [];
  const key = `${agent_id ?? session_id}:${turn_id}`;
  return [{ kind: "call", call: { key, model, at: 0, tokens: null, estimated: false, apiCalls: null } }];
}

function toolOf({ tool_name, tool_use_id, parent_tool_use_id, tool_input }: Payload): Tool {
  const key = tool_use_id ?? null;
  const command = tool_input?.command ?? "";
  if (tool_name === "Bash") return { key, shell: { command } };
  // A patch inside a shell command may be relative to any folder. That command's run and the transcript cover it.
  return tool_name === "apply_patch" && !parent_tool_use_id ? { key, edits: patchEdits(command) } : { key };
}

function gateOf(payload: Payload): Gate {
  const key = payload.tool_use_id ?? null;
  switch (agentTool(payload.tool_name ?? "")) {
    case "spawn":
      return { kind: "spawn", key, count: 1 };
    case "revive":
      return { kind: "revive", key, target: targetOf(payload) };
    case "coordinate":
      return { kind: "report" };
    case null:
      return { kind: "tool", key };
  }
}

/** A subagent is named by its id, or by its path, which may be relative to the caller's. */
function targetOf({ session_id, agent_id, transcript_path, tool_input }: Payload): string | null {
  const target = tool_input?.target ?? tool_input?.id;
  if (!target || /^[0-9a-f]{8}-/.test(target)) return target ?? null;
  const caller = agent_id && transcript_path && metaOf(transcript_path)?.agent_path;
  const path = posix.resolve(caller || "/root", target);
  return path === "/root" ? session_id : pathAlias(session_id, path);
}
