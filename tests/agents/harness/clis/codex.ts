import { join } from "node:path";
import { readText, writeAtomically } from "../../../../adapters/text-file.ts";
import { type Cli, installed } from "../cli.ts";
import type { ToolCall } from "../wire.ts";
import { openaiResponses } from "../wires/openai-responses.ts";

/** Codex, through `codex exec`, with a model that calls its tools from JavaScript. */
export const codex: Cli = {
  name: "codex",
  wire: openaiResponses,
  cacheWrites: ["cacheWrite"],
  sessionId: /"thread_id":"([^"]+)"/,

  prepare({ cwd, home, apiUrl, prompt, resume }) {
    trust(cwd, join(home, ".codex", "config.toml"));
    const settings = [
      `model="gpt-6.2-sol"`,
      `model_provider="mock"`,
      `model_providers.mock={name="mock",base_url="${apiUrl}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
      "check_for_update_on_startup=false",
      "analytics.enabled=false",
      ...["plugins", "apps", "daemon_auto_start"].map((feature) => `features.${feature}=false`),
    ];
    return {
      command: [
        ...["node", installed("@openai/codex/bin/codex.js"), "exec", "--json"],
        ...["--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust"],
        ...settings.flatMap((setting) => ["-c", setting]),
        ...resume ? ["resume", resume] : [],
        prompt,
      ],
      env: { MOCK_KEY: "dummy" },
    };
  },

  write(path, content) {
    const lines = content.replace(/\n$/, "").split("\n").map((line) => `+${line}`);
    return fromJavaScript(
      "apply_patch",
      ["*** Begin Patch", `*** Add File: ${path}`, ...lines, "*** End Patch"].join("\n"),
    );
  },
  shell: (cmd) => fromJavaScript("exec_command", { cmd }),
  // A task's name must be unique among its siblings, so their descriptions must differ.
  delegate: (message, { description }) => ({
    namespace: "collaboration",
    tool: "spawn_agent",
    input: { task_name: description.toLowerCase().replace(/[^a-z0-9]+/g, "_"), message, fork_turns: "none" },
  }),

  wait(delegationIds, { history }) {
    const isRunning = (task: string) =>
      !history.some((entry) =>
        entry.from === "user" && /FINAL_ANSWER/.test(entry.text) && entry.text.includes(`Sender: ${task}\n`)
      );
    const started = history.flatMap((entry) =>
      entry.from === "tool" && delegationIds.includes(entry.callId)
        ? entry.text.match(/"task_name":"([^"]+)"/)?.[1] ?? []
        : []
    );
    return started.some(isRunning)
      ? { namespace: "collaboration", tool: "wait_agent", input: { timeout_ms: 30_000 } }
      : null;
  },
};

function fromJavaScript(tool: string, input: object | string): ToolCall {
  return { namespace: "functions", tool: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` };
}

function trust(folder: string, configPath: string): void {
  const config = readText(configPath) ?? "";
  const table = `[projects.${JSON.stringify(folder)}]`;
  if (!config.includes(table)) writeAtomically(configPath, `${config}\n${table}\ntrust_level = "trusted"\n`);
}
