/** Reads Antigravity's hook payloads. */
import { existsSync } from "node:fs";
import { digest } from "../../../machines/digest.ts";
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation, Tool } from "../facts.ts";
import { parseInput } from "../payload.ts";
import { type Payload, payloadSchema, type ToolCall } from "./schemas.ts";
import { promptText } from "./steps.ts";
import { editKey, effectOf, listArgument, requestedRoles, spawnDigest, textArgument } from "./tools.ts";

/** The arguments that say what a call does, as opposed to what it writes. */
const KEPT_ARGUMENTS = ["Path", "TargetFile", "CommandLine", "Recipient", "Action", "ConversationIds", "Subagents"];

export function observe(event: string, input: unknown): Observation {
  const payload = parseInput(payloadSchema, input, "not an Antigravity payload");
  const { toolCall } = payload;
  const args = Object.entries(toolCall?.args ?? {}).filter(([name]) => KEPT_ARGUMENTS.includes(name));
  const gate = event === "PreToolUse" && toolCall ? gateOf(toolCall, toolOf(payload).key) : undefined;
  return {
    thread: { id: payload.conversationId, transcript: fullTranscript(payload.transcriptPath) },
    cwd: payload.cwd || payload.workspacePaths?.[0] || process.cwd(),
    model: payload.modelName || null,
    facts: factsOf(event, payload),
    // A rewind uses step indexes again, so only the whole call tells a repeated hook from another spawn.
    deliveryKey: gate?.kind === "spawn" && gate.key ? `${gate.key}:${digest(JSON.stringify(toolCall))}` : undefined,
    gate,
    payload: { ...payload, toolCall: toolCall && { ...toolCall, args: Object.fromEntries(args) } },
  };
}

/** Some builds name the compact transcript, whose long values are cut. */
function fullTranscript(path: string | null | undefined): string | null {
  if (!path?.endsWith("/transcript.jsonl")) return path || null;
  const full = path.replace(/\.jsonl$/, "_full.jsonl");
  return existsSync(full) || !existsSync(path) ? full : path;
}

function factsOf(event: string, payload: Payload): Fact[] {
  const prompt = promptText(payload.lastUserInput);
  switch (event) {
    case "SessionStart":
    case "PostInvocation":
      return [];
    case "PreInvocation":
      return [{ kind: "invocation", first: !payload.invocationNum, position: payload.initialNumSteps ?? null, prompt }];
    case "PreToolUse":
      return [{ kind: "tool_start", tool: toolOf(payload) }];
    case "PostToolUse":
      return [{ kind: "tool_end", tool: toolOf(payload), failed: !!payload.error }, ...killedTasks(payload)];
    case "Stop": {
      const live = payload.fullyIdle === true ? "nothing" : payload.fullyIdle === false ? "something" : "unsaid";
      return [{ kind: "stop", prompt, live, failed: /ERROR|CANCEL/.test(payload.terminationReason ?? "") }];
    }
    default:
      throw new Failure("not an Antigravity event");
  }
}

function toolOf({ toolCall, stepIdx }: Payload): Tool {
  const effect = toolCall ? effectOf(toolCall) : {};
  if (typeof stepIdx !== "number") return { ...effect, key: toolCall?.id ?? null };
  if (toolCall?.name === "invoke_subagent") return { key: `${stepIdx}:${spawnDigest(toolCall)}` };
  return {
    ...effect,
    key: effect.edits ? editKey(stepIdx, effect.edits) : `${stepIdx}:${toolCall?.id ?? toolCall?.name}`,
  };
}

function killedTasks({ toolCall, error }: Payload): Fact[] {
  if (toolCall?.name !== "manage_subagents" || error) return [];
  const action = textArgument(toolCall.args, "Action");
  if (action === "kill_all") return [{ kind: "tasks_over", ids: "all" }];
  const ids = listArgument(toolCall.args, "ConversationIds")?.filter((id) => typeof id === "string");
  return action === "kill" && ids ? [{ kind: "tasks_over", ids }] : [];
}

function gateOf(call: ToolCall, key: string | null): Gate {
  if (call.name === "invoke_subagent") return { kind: "spawn", key, count: requestedRoles(call).length };
  if (call.name === "run_workflow") return { kind: "spawn", key, count: 1 };
  if (call.name === "send_message") return { kind: "revive", key, target: textArgument(call.args, "Recipient") };
  return { kind: "tool", key };
}
