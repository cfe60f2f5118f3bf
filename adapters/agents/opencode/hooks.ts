/** Reads what Turnbook's OpenCode plugin sends. */
import { resolve } from "node:path";
import { Failure } from "../../failure.ts";
import type { Fact, Gate, Observation } from "../facts.ts";
import { parseInput } from "../payload.ts";
import { databaseFile, storedIn } from "./database.ts";
import { promptIn } from "./message.ts";
import { type Payload, payloadSchema, type ToolArgs } from "./schemas.ts";
import { descriptionIn, origin } from "./subagents.ts";
import { briefArgs, parseArgs, SHELL_TOOL, SPAWN_TOOL, toolOf } from "./tools.ts";

const stored = (id: string) => storedIn(databaseFile(), id);

export function observe(event: string, input: unknown): Observation {
  const payload = parseInput(payloadSchema, input, "not a payload of the OpenCode plugin");
  const { sessionID, parentID, agent, title, directory } = payload;
  const args = parseArgs(payload.args);
  const thread = stored(sessionID);
  return {
    thread,
    origin: parentID ? { parent: stored(parentID), type: agent, description: descriptionIn(title) } : undefined,
    cwd: resolve(directory ?? "", payload.tool === SHELL_TOOL && args.workdir || ""),
    facts: factsOf(event, payload, args),
    gate: event === "tool.execute.before" ? gateOf(payload, args) : undefined,
    payload: { ...payload, args: briefArgs(args) },
  };
}

function factsOf(event: string, payload: Payload, args: ToolArgs): Fact[] {
  const { messageID: key = null, taskID } = payload;
  const tool = toolOf(payload.callID ?? "", payload.tool ?? "", args);
  switch (event) {
    case "chat.message": {
      const text = promptIn(payload.parts ?? []);
      // A message that nobody typed, such as a background subagent's result, goes on with the same turn.
      const isReport = !text && !!payload.parts?.some(({ synthetic }) => synthetic) &&
        payload.parts.every(({ type }) => type === "text");
      return [isReport ? { kind: "report", key, from: null, turnKey: key } : { kind: "prompt", key, text }];
    }
    case "tool.execute.before":
      return [{ kind: "tool_start", tool }];
    case "tool.execute.after": {
      const ended: Fact = { kind: "tool_end", tool, failed: false };
      if (!taskID) return [ended];
      const delegation = { type: args.subagent_type, description: args.description, spawnKey: tool.key };
      return [ended, { kind: "task", about: { ...stored(taskID), ...delegation } }];
    }
    case "session.idle":
      return [{ kind: "stop", turnKey: key, live: "unsaid", failed: payload.failed }];
    case "dispose":
      return [{ kind: "end" }];
    default:
      throw new Failure("not an event of the OpenCode plugin");
  }
}

function gateOf({ tool, callID }: Payload, args: ToolArgs): Gate {
  const { key } = toolOf(callID ?? "", tool ?? "", args);
  if (tool !== SPAWN_TOOL) return { kind: "tool", key };
  // OpenCode starts a new subagent for an id that it does not know.
  const target = args.task_id && origin(stored(args.task_id)) ? args.task_id : null;
  return target ? { kind: "revive", key, target } : { kind: "spawn", key, count: 1 };
}
