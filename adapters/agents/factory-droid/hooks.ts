/** Reads Droid's hook payloads. */
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation } from "../facts.ts";
import { parseInput } from "../payload.ts";
import { relativeOf, transcriptOf } from "./folders.ts";
import { type Payload, payloadSchema, type ToolInput } from "./schemas.ts";
import { openTaskCall } from "./task-calls.ts";
import { parseToolInput, promptText, toolOf, withoutContents } from "./tools.ts";

export function observe(event: string, input: unknown): Observation {
  const payload = parseInput(payloadSchema, inSnakeCase(input), "not a Factory Droid payload");
  const { session_id: id, calling_session_id: caller } = payload;
  const cwd = payload.cwd || process.env.FACTORY_PROJECT_DIR || process.cwd();
  const transcript = transcriptOf(id, payload.transcript_path, process.env.FACTORY_PROJECT_DIR || cwd);
  const toolInput = parseToolInput(payload.tool_input);
  return {
    thread: { id, transcript },
    origin: caller ? { parent: { id: caller, transcript: relativeOf(transcript, caller) } } : undefined,
    cwd,
    facts: factsOf(event, payload, toolInput),
    gate: event === "PreToolUse" ? gateOf(payload, toolInput, transcript) : undefined,
    payload: { ...payload, tool_input: withoutContents(toolInput) },
  };
}

/** Some builds send `sessionId` and the like. */
function inSnakeCase(input: unknown): unknown {
  if (typeof input !== "object" || input === null || !("sessionId" in input)) return input;
  const rename = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [rename(key), value]));
}

function factsOf(event: string, payload: Payload, input: ToolInput): Fact[] {
  const tool = toolOf(payload.tool_use_id || null, payload.tool_name ?? "", input);
  switch (event) {
    case "SessionStart":
      return payload.source === "compact" ? [] : [{ kind: "launch" }];
    case "UserPromptSubmit": {
      const text = promptText(payload.prompt ?? "");
      // A background Worker's result wakes its parent through this event, with nothing that a person typed.
      const isReport = !text && !!payload.prompt && !payload.has_images;
      return [isReport ? { kind: "report", key: null, from: null } : { kind: "prompt", key: null, text: text || null }];
    }
    case "PreToolUse":
      return [{ kind: "tool_start", tool }];
    case "PostToolUse": {
      // For `Task` this can fire at dispatch, so it says nothing about the Worker.
      const end: Fact = { kind: "tool_end", tool, failed: payload.tool_response?.success === false };
      const stopped = payload.tool_name === "TaskStop" && !end.failed && input.task_id;
      return stopped ? [end, { kind: "tasks_over", ids: [stopped] }] : [end];
    }
    case "Stop":
      return [{ kind: "stop", live: "unsaid" }];
    case "Notification":
      // The only sign of a cancelled turn, which is also sent for a session that is merely idle.
      return payload.notification_type === "idle_prompt"
        ? [{ kind: "stop", live: "unsaid", failed: true, ifRunning: true }]
        : [];
    case "SessionEnd":
      return [{ kind: "end", subagentsSurvive: payload.reason === "clear" }];
    default:
      // `SubagentStop` is among these: it names no Worker, and the Worker's own `Stop` has told of the end.
      if (!/^[A-Z][A-Za-z]+$/.test(event)) throw new Failure("not a Factory Droid event");
      return [];
  }
}

function gateOf({ tool_name, tool_use_id, tool_input }: Payload, { resume }: ToolInput, transcript: string): Gate {
  if (tool_name !== "Task") return { kind: "tool", key: tool_use_id || null };
  const key = tool_use_id || openTaskCall(transcript, tool_input);
  return resume ? { kind: "revive", key, target: resume } : { kind: "spawn", key, count: 1 };
}
