import { AGENTS } from "../list.ts";
import { EDIT_TOOLS, SHELL_TOOL, SPAWN_TOOL } from "./tools.ts";

/**
 * The plugin that `enable` writes. It runs inside OpenCode, so it only passes events on: an exception in it would deny a
 * tool call, and every export of it would be loaded as a plugin.
 */
export const PLUGIN =
  `// Written by \`turnbook enable\`, and removed by \`turnbook disable\`. Changes to it are overwritten.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

const RECORDED_TOOLS = ${JSON.stringify([...EDIT_TOOLS, SHELL_TOOL, SPAWN_TOOL])};

/** Runs one hook and gives what it printed: nothing when Turnbook is missing, fails or hangs. */
function runHook(event, input, cwd) {
  return new Promise((resolve) => {
    // Either variable would make a Bun executable run other code.
    const { BUN_OPTIONS, BUN_BE_BUN, ...env } = process.env;
    const program = (env.HOME || homedir()) + "/.turnbook/bin/turnbook";
    const options = { cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: 30000, killSignal: "SIGKILL" };
    const child = spawn(program, ["hook", "opencode", event], options);
    let output = "";
    child.on("error", () => resolve("")).on("close", () => resolve(output));
    child.stdout.setEncoding("utf8").on("data", (text) => output += text);
    child.stdin.on("error", () => {}).end(input);
  }).catch(() => "");
}

/** The handler, with nothing in place of an exception. */
function quietly(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {}
  };
}

export const Turnbook = async ({ directory }) => {
  const origins = new Map();
  const turns = new Map();
  let queue = Promise.resolve("");

  // One at a time, because OpenCode does not wait for event handlers and the order matters.
  function send(event, sessionID, fields) {
    const input = JSON.stringify({ sessionID, directory, ...origins.get(sessionID), ...fields });
    return queue = queue.then(() => runHook(event, input, directory));
  }

  const refusalOf = quietly(async ({ sessionID, tool, callID }, { args }) =>
    JSON.parse(await send("tool.execute.before", sessionID, { tool, callID, args })).refusal
  );

  return {
    "chat.message": quietly(async ({ sessionID }, { message, parts }) => {
      turns.set(sessionID, { messageID: message.id, open: true, failed: false });
      const typed = parts.map(({ type, text, prompt, synthetic }) => synthetic ? { type, synthetic } : { type, text, prompt });
      await send("chat.message", sessionID, { messageID: message.id, parts: typed });
    }),

    "tool.execute.before": async (input, output) => {
      const refusal = await refusalOf(input, output);
      if (refusal) throw new Error(refusal);
    },

    "tool.execute.after": quietly(async ({ sessionID, tool, callID, args }, output) => {
      if (!RECORDED_TOOLS.includes(tool)) return;
      await send("tool.execute.after", sessionID, { tool, callID, args, taskID: output?.metadata?.sessionId });
    }),

    // This is how a commit shows which session made it.
    "shell.env": quietly(({ sessionID }, { env }) => {
      if (sessionID) env.${AGENTS.opencode.sessionVariables[0]} = sessionID;
    }),

    event: quietly(({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) {
        const { id, parentID, agent, title } = properties.info;
        origins.set(id, { parentID, agent, title });
      }
      const turn = turns.get(properties.sessionID);
      // A session also goes idle with no turn behind it, and twice after an error.
      if (!turn?.open) return;
      if (type === "session.error") turn.failed = true;
      if (type === "session.status" && properties.status.type === "busy") turn.failed = false;
      if (type !== "session.idle") return;
      turn.open = false;
      send("session.idle", properties.sessionID, { messageID: turn.messageID, failed: turn.failed });
    }),

    // OpenCode waits for this, and for nothing else, before it exits.
    dispose: quietly(async () => {
      for (const sessionID of turns.keys()) if (!origins.has(sessionID)) send("dispose", sessionID);
      await queue;
    }),
  };
};
`;
