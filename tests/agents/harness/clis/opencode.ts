import { join } from "node:path";
import { type Cli, installed, mergeSettings, switchedOn } from "../cli.ts";
import { chatCompletions } from "../wires/chat-completions.ts";

const MODEL = "gpt-4.1";

/** OpenCode, through `opencode run`. */
export const opencode: Cli = {
  name: "opencode",
  wire: chatCompletions,
  cacheWrites: [],
  sessionId: /"sessionID":"([^"]+)"/,

  prepare({ home, apiUrl, prompt, resume }) {
    mergeSettings(join(home, ".config", "opencode", "opencode.json"), {
      autoupdate: false,
      share: "disabled",
      model: `mock/${MODEL}`,
      enabled_providers: ["mock"],
      permission: { edit: "allow", bash: "allow" },
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${apiUrl}/v1`, apiKey: "dummy" },
          models: { [MODEL]: { tool_call: true, limit: { context: 200_000, output: 8000 } } },
        },
      },
    });
    const disabled = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"];
    return {
      command: [
        ...[installed(`opencode-linux-${process.arch}/bin/opencode`), "run", "--format", "json"],
        ...resume ? ["--session", resume] : [],
        prompt,
      ],
      env: { npm_config_offline: "true", ...switchedOn(...disabled.map((name) => `OPENCODE_DISABLE_${name}`)) },
    };
  },

  write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  shell: (command) => ({ tool: "bash", input: { command } }),
  delegate(prompt, { description, background }) {
    if (background) throw new Error("OpenCode has no background subagents by default");
    return { tool: "task", input: { description, prompt, subagent_type: "general" } };
  },
};
