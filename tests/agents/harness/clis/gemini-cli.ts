import { join } from "node:path";
import { type Cli, installed, mergeSettings } from "../cli.ts";
import { geminiContent } from "../wires/gemini-content.ts";

/** Gemini CLI, headless. Its model is pinned, which spares the routing call. */
export const geminiCli: Cli = {
  name: "gemini-cli",
  wire: geminiContent,
  cacheWrites: [],
  sessionId: /"session_id": ?"([^"]+)"/,

  prepare({ home, apiUrl, prompt, resume }) {
    mergeSettings(join(home, ".gemini", "settings.json"), {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    });
    return {
      command: [
        ...["node", installed("@google/gemini-cli/bundle/gemini.js"), "--yolo", "-m", "gemini-2.5-pro", "-o", "json"],
        ...resume ? ["--resume", resume] : [],
        ...["-p", prompt],
      ],
      env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: apiUrl, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    };
  },

  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  delegate(prompt, { background }) {
    if (background) throw new Error("Gemini CLI has no background subagents");
    return { tool: "invoke_agent", input: { agent_name: "generalist", prompt } };
  },
  // Only subagents are offered this tool.
  finish: (response, { tools }) =>
    tools.includes("complete_task") ? { tool: "complete_task", input: { result: { response } } } : null,
};
