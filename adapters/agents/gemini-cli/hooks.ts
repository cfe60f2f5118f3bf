/** Reads Gemini CLI's hook payloads. */
import { resolve } from "node:path";
import { digest } from "../../../machines/digest.ts";
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation } from "../facts.ts";
import { parseInput } from "../payload.ts";
import { type Caller, findCaller } from "./caller.ts";
import { callerSchema, type Payload, payloadSchema } from "./schemas.ts";
import { subagentOf } from "./subagents.ts";
import { parseToolInput, REPORT_TOOL, SHELL_TOOL, SPAWN_TOOL, toolOf } from "./tools.ts";

export function observe(event: string, input: unknown): Observation | null {
  const payload = parseInput(payloadSchema, input, "not a Gemini CLI payload");
  const { session_id: id, timestamp, prompt = null } = payload;
  // On a resume, SessionStart names a file that is deleted straight away.
  const transcript = payload.source === "resume" ? null : payload.transcript_path || null;
  const base = { thread: { id, transcript }, cwd: payload.cwd || process.cwd(), facts: [], payload };
  const deliveryKey = timestamp ? `${event}:${timestamp}` : undefined;
  switch (event) {
    case "SessionStart":
      return { ...base, facts: [{ kind: "launch" }] };
    case "BeforeAgent":
      return { ...base, deliveryKey, facts: [{ kind: "prompt", key: null, text: prompt }] };
    case "BeforeTool":
    case "AfterTool":
      return observeTool(event, payload, base);
    case "AfterAgent":
      // Subagents are synchronous, so none outlives the turn.
      return { ...base, deliveryKey, facts: [{ kind: "stop", prompt, live: "nothing" }] };
    case "SessionEnd":
      return { ...base, facts: [{ kind: "end" }] };
    default:
      if (!/^[A-Z][A-Za-z]+$/.test(event)) throw new Failure("not a Gemini CLI event");
      return null;
  }
}

function observeTool(event: "BeforeTool" | "AfterTool", payload: Payload, base: Observation): Observation {
  const name = payload.tool_name ?? "";
  const input = parseToolInput(payload.tool_input);
  const { id, transcript } = base.thread;
  const session = transcript ? { id, transcript } : null;
  const caller = session && (parseCaller(payload.turnbook_caller) ?? findCaller(session, name, input));
  const { id: subagentId, ...delegation } = caller?.subagent ?? {};
  const key = caller?.callIds[0] ?? null;
  const tool = toolOf(key, name, input);
  const failed = !!payload.tool_response?.error;
  const brief = { ...input, content: undefined, new_string: undefined };

  const facts: Fact[] = [event === "BeforeTool" ? { kind: "tool_start", tool } : { kind: "tool_end", tool, failed }];
  if (event === "AfterTool" && name === REPORT_TOOL && subagentId && !failed) {
    facts.push({ kind: "stop", live: "nothing" });
  }
  return {
    ...session && subagentId
      ? { thread: subagentOf(session, subagentId), origin: { parent: session, ...delegation } }
      : { thread: base.thread },
    cwd: name === SHELL_TOOL ? resolve(base.cwd, input.dir_path ?? "") : base.cwd,
    deliveryKey: key === null && payload.timestamp
      ? `${event}:${payload.timestamp}:${digest(name + JSON.stringify(brief))}`
      : undefined,
    facts,
    gate: event === "BeforeTool" ? gateOf(name, key, caller?.callIds.length ?? 1) : undefined,
    payload: { ...payload, tool_input: brief, tool_response: { error: failed }, turnbook_caller: caller },
  };
}

/** An exported hook brings the caller that was found for it, because a kept transcript shows no waiting calls. */
function parseCaller(input: unknown): Caller | undefined {
  return input ? parseInput(callerSchema, input, "turnbook_caller") : undefined;
}

/** Identical delegations in one response share a key, so they are admitted or refused together. */
function gateOf(name: string, key: string | null, count: number): Gate {
  if (name === SPAWN_TOOL) return { kind: "spawn", key, count };
  return name === REPORT_TOOL ? { kind: "report" } : { kind: "tool", key };
}
