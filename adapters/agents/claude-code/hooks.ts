/** Reads Claude Code's hook payloads. */
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation, Thread } from "../facts.ts";
import { parseInput } from "../payload.ts";
import { type Payload, payloadSchema, type ToolInput } from "./schemas.ts";
import { subagentTranscript } from "./subagents.ts";
import { parseToolInput, reportingTask, SPAWN_TOOLS, toolOf } from "./tools.ts";

/** A subagent that is out of budget still needs these to hand in its result. */
const REPORT_TOOLS = ["StructuredOutput", "SubagentHandback"];

export function observe(event: string, input: unknown): Observation | null {
  if (isAnotherAgent(input)) return null;
  const payload = parseInput(payloadSchema, input, "not a Claude Code payload");
  // Compaction and side questions end with a SubagentStop for a subagent that never was.
  if (event === "SubagentStop" && (payload.agent_type === "" || !payload.agent_id)) return null;

  const session = { id: payload.session_id, transcript: payload.transcript_path ?? null };
  const toolInput = parseToolInput(payload.tool_input);
  return {
    thread: payload.agent_id ? subagent(session, payload.agent_id, payload.agent_transcript_path) : session,
    origin: payload.agent_id ? { parent: session, type: payload.agent_type } : undefined,
    cwd: payload.cwd || process.cwd(),
    facts: factsOf(event, payload, toolInput, session),
    gate: event === "PreToolUse" ? gateOf(payload, toolInput) : undefined,
    payload: { ...payload, tool_input: { ...toolInput, content: undefined, new_string: undefined } },
  };
}

/** Cursor and Copilot CLI also run the hooks in Claude Code's settings. Their own hooks record those sessions. */
function isAnotherAgent(input: unknown): boolean {
  if (typeof input !== "object" || input === null) return false;
  if ("cursor_version" in input || "conversation_id" in input) return true;
  if ("transcript_path" in input && /\/\.cursor\/projects\//.test(String(input.transcript_path))) return true;
  // The variable alone is not enough: a Claude Code that Copilot started inherits it.
  return "timestamp" in input && (!!process.env.COPILOT_PROJECT_DIR || !("transcript_path" in input));
}

function subagent(session: Thread, id: string, transcript?: string | null): Thread {
  return { id, transcript: transcript ?? (session.transcript && subagentTranscript(session.transcript, id)) };
}

function factsOf(event: string, payload: Payload, input: ToolInput, session: Thread): Fact[] {
  // A subagent's hooks carry its parent's prompt id.
  const turnKey = payload.agent_id ? null : payload.prompt_id ?? null;
  const tool = toolOf(payload.tool_use_id ?? null, payload.tool_name ?? "", input);
  switch (event) {
    case "SessionStart":
      return payload.source === "compact" ? [] : [{ kind: "launch" }];
    case "UserPromptSubmit": {
      const from = reportingTask(payload.prompt ?? "");
      if (from === undefined) return [{ kind: "prompt", key: turnKey, text: payload.prompt ?? null }];
      return [{ kind: "report", key: turnKey, from, turnKey }];
    }
    case "PreToolUse":
      return [{ kind: "tool_start", tool, turnKey }];
    case "PostToolUse":
      return [{ kind: "tool_end", tool, failed: false }, ...taskFacts(payload, input, session)];
    case "PostToolUseFailure":
      return [{ kind: "tool_end", tool, failed: true }];
    case "SubagentStart":
      return [{ kind: "work" }];
    case "SubagentStop":
      return [{ kind: "stop", live: "unsaid", reports: liveTasks(payload).some(({ id }) => id === payload.agent_id) }];
    case "Stop":
      return [{ kind: "stop", turnKey, ...liveWork(payload) }];
    case "StopFailure":
    case "Interrupt":
      return [{ kind: "stop", turnKey, live: "unsaid", failed: true }];
    case "SessionEnd":
      return [{ kind: "end", subagentsSurvive: payload.reason === "clear" || payload.reason === "resume" }];
    default:
      if (!/^[A-Z][A-Za-z]+$/.test(event)) throw new Failure("not a Claude Code event");
      return [];
  }
}

/** What a finished tool call says about subagents. A halted or stopped one gets no SubagentStop. */
function taskFacts(payload: Payload, input: ToolInput, session: Thread): Fact[] {
  if (payload.tool_name === "TaskStop" && input.task_id) return [{ kind: "tasks_over", ids: [input.task_id] }];
  const { agentId, status } = payload.tool_response ?? {};
  if (!agentId || !SPAWN_TOOLS.includes(payload.tool_name ?? "")) return [];
  const origin = { type: input.subagent_type, description: input.description, spawnKey: payload.tool_use_id };
  const task: Fact = { kind: "task", about: { ...subagent(session, agentId), ...origin } };
  return status === "completed" ? [task, { kind: "tasks_over", ids: [agentId] }] : [task];
}

function liveTasks({ background_tasks }: Payload): NonNullable<Payload["background_tasks"]> {
  return background_tasks?.filter(({ status }) => !/^(completed|failed|killed|stopped)$/.test(status ?? "")) ?? [];
}

function liveWork(payload: Payload): Pick<Fact & { kind: "stop" }, "live" | "liveTasks"> {
  if (!payload.background_tasks) return { live: "unsaid" };
  const live = liveTasks(payload);
  if (live.length === 0) return { live: "nothing" };
  // A workflow is listed in place of its subagents, so only a list of nothing but subagents is complete.
  if (live.some(({ type }) => type !== "subagent")) return { live: "commands" };
  return { live: "something", liveTasks: live.flatMap(({ id }) => id ?? []) };
}

function gateOf({ tool_name, tool_use_id }: Payload, input: ToolInput): Gate {
  const key = tool_use_id ?? null;
  if (SPAWN_TOOLS.includes(tool_name ?? "")) return { kind: "spawn", key, count: 1 };
  // A subagent reaches the session that it works for under this name.
  if (tool_name === "SendMessage" && input.to === "main") return { kind: "report" };
  if (tool_name === "SendMessage") return { kind: "revive", key, target: input.to ?? null };
  return REPORT_TOOLS.includes(tool_name ?? "") ? { kind: "report" } : { kind: "tool", key };
}
