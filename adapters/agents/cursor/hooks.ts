/** Reads Cursor's hook payloads. */
import { basename } from "node:path";
import type { Call } from "../../../machines/usage.ts";
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation, Thread, Tool } from "../facts.ts";
import { inclusiveTokens } from "../inclusive-tokens.ts";
import { parseInput } from "../payload.ts";
import { ownerOf, transcriptIn } from "./folders.ts";
import { type Payload, payloadSchema } from "./schemas.ts";
import { briefOf } from "./subagents.ts";
import { editOf, SPAWN_TOOLS, toolOf } from "./tools.ts";
import { latestPrompt } from "./transcript.ts";

export function observe(event: string, input: unknown): Observation | null {
  if (event === "workspaceOpen") return null;
  const payload = parseInput(payloadSchema, input, "not a Cursor payload");
  const workspace = workspaceOf(payload);
  const { conversation_id: id, transcript_path: path, tool_use_id: callId } = payload;
  const thread = { id, transcript: path && basename(path, ".jsonl") === id ? path : transcriptIn(workspace, id) };
  const tool = toolOf(callId || null, payload.tool_name ?? "", payload.tool_input);
  return {
    thread,
    cwd: payload.cwd || workspace,
    model: payload.model_id || payload.model || null,
    deliveryKey: tool.edits && callId ? `${event}:${callId}` : undefined,
    facts: factsOf(event, payload, thread, tool),
    gate: gateOf(event, payload),
    payload,
  };
}

/** Project hooks start in their own root of the workspace, and user hooks in `~/.cursor`. */
function workspaceOf({ workspace_roots: roots }: Payload): string {
  return roots?.find((root) => root === process.cwd()) ?? roots?.[0] ?? process.env.CURSOR_PROJECT_DIR ?? process.cwd();
}

function factsOf(event: string, payload: Payload, thread: Thread & { transcript: string }, tool: Tool): Fact[] {
  const turnKey = payload.generation_id || null;
  const failed = payload.status === "error" || payload.status === "aborted";
  switch (event) {
    case "sessionStart":
      return [{ kind: "launch" }];
    case "beforeSubmitPrompt":
      return [{ kind: "prompt", key: turnKey, text: payload.prompt ?? null }];
    case "preToolUse": {
      const leadsToCommit = tool.edits || tool.shell || SPAWN_TOOLS.includes(payload.tool_name ?? "");
      return [...leadsToCommit ? loggedPrompt(thread, turnKey, true) : [], { kind: "tool_start", tool, turnKey }];
    }
    case "postToolUse":
    case "postToolUseFailure":
      return [{ kind: "tool_end", tool, failed: event === "postToolUseFailure" }];
    case "afterFileEdit":
      return payload.file_path ? [{ kind: "tool_end", tool: editOf(payload.file_path), failed: false }] : [];
    case "subagentStart": {
      const about = taskOf(payload);
      return about.id ? [{ kind: "work", about }] : [];
    }
    case "subagentStop": {
      const about = taskOf(payload);
      const edits = payload.modified_files?.map((path) => ({ path }));
      return [
        { kind: "tool_end", about, tool: { key: "modified_files", edits }, failed: false },
        { kind: "stop", about, live: "unsaid", failed },
      ];
    }
    case "stop":
      // The call comes last, because the stop may be the first sign of its turn.
      return [
        ...loggedPrompt(thread, turnKey, false),
        { kind: "stop", turnKey, live: "unsaid", failed },
        { kind: "call", call: callOf(payload), turnKey },
      ];
    case "sessionEnd":
      return [{ kind: "end" }];
    default:
      if (!/^[a-z][A-Za-z]+$/.test(event)) throw new Failure("not a Cursor event");
      return [];
  }
}

/** A headless run fires no prompt hook. For a turn that had one, this tells nothing new. */
function loggedPrompt({ transcript }: { transcript: string }, key: string | null, isOpen: boolean): Fact[] {
  const text = key === null || ownerOf(transcript) ? null : latestPrompt(transcript, isOpen);
  return text === null ? [] : [{ kind: "prompt", key, text }];
}

/** The documented `subagentStop` has no id, only the instruction. */
function taskOf({ subagent_id, tool_call_id, subagent_type, task, description }: Payload): NonNullable<Fact["about"]> {
  return {
    id: subagent_id || tool_call_id || "",
    transcript: null,
    type: subagent_type,
    description: description || task?.trim().split("\n", 1)[0] || null,
    spawnKey: tool_call_id || subagent_id,
    brief: briefOf(task ?? ""),
  };
}

/** The key of a turn's row in the ledger. */
export function turnCallKey(conversation: string, generation: string): string {
  return `${conversation}:${generation}`;
}

function callOf(payload: Payload): Call {
  const { model_id, model } = payload;
  const tokens = inclusiveTokens({
    input: payload.input_tokens,
    cacheRead: payload.cache_read_tokens,
    cacheWrite: payload.cache_write_tokens,
    output: payload.output_tokens,
  });
  return {
    key: turnCallKey(payload.conversation_id, payload.generation_id || JSON.stringify(tokens)),
    model: model_id || model || null,
    at: 0,
    tokens,
    estimated: true,
    apiCalls: null,
  };
}

/** A `Task` call and its `subagentStart` carry the same id, so the two are one spawn. */
function gateOf(event: string, payload: Payload): Gate | undefined {
  if (event === "subagentStart") return { kind: "spawn", key: taskOf(payload).spawnKey || null, count: 1 };
  if (event !== "preToolUse") return undefined;
  const key = payload.tool_use_id || null;
  if (!SPAWN_TOOLS.includes(payload.tool_name ?? "")) return { kind: "tool", key };
  const target = payload.tool_input.resume;
  return target ? { kind: "revive", key, target } : { kind: "spawn", key, count: 1 };
}
