import { join } from "node:path";
import { type Cli, installed, switchedOn } from "../cli.ts";
import { anthropicMessages } from "../wires/anthropic-messages.ts";

/** Claude Code, in print mode. */
export const claudeCode: Cli = {
  name: "claude-code",
  wire: anthropicMessages,
  cacheWrites: ["cacheWrite", "cacheWrite1h"],
  sessionId: /"session_id":"([^"]+)"/,

  prepare: ({ home, apiUrl, prompt, resume }) => ({
    command: [
      installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      ...["-p", prompt, "--output-format", "json"],
      // Skipping permissions altogether is refused for root.
      ...["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Write,Edit,Agent"],
      ...resume ? ["--resume", resume] : [],
    ],
    env: {
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
      ANTHROPIC_BASE_URL: apiUrl,
      ANTHROPIC_API_KEY: "dummy",
      ...switchedOn(
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "DISABLE_TELEMETRY",
        "DISABLE_ERROR_REPORTING",
        "DISABLE_AUTOUPDATER",
      ),
    },
  }),

  write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
  delegate: (prompt, { description, background = false }) => ({
    tool: "Agent",
    input: { description, prompt, subagent_type: "general-purpose", run_in_background: background },
  }),
};
