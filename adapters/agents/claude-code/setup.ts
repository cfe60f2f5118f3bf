import { join } from "node:path";
import type { AgentSetup } from "../agent.ts";
import { hookGroups } from "../hook-entries.ts";
import { configFolder } from "./folders.ts";
import { EDIT_TOOLS, SHELL_TOOLS, SPAWN_TOOLS } from "./tools.ts";

const recordedTools = [...EDIT_TOOLS, ...SHELL_TOOLS, ...SPAWN_TOOLS, "TaskStop"].join("|");

const entries = hookGroups(
  "claude-code",
  {
    SessionStart: null,
    UserPromptSubmit: null,
    // Every tool, because a subagent that is out of budget is refused whichever it tries next.
    PreToolUse: "*",
    PostToolUse: recordedTools,
    PostToolUseFailure: recordedTools,
    SubagentStart: null,
    SubagentStop: null,
    Stop: null,
    StopFailure: null,
    Interrupt: null,
    SessionEnd: null,
  },
  { handler: { timeout: 30 } },
);

export const setup: AgentSetup = {
  signs: () => ({ programs: ["claude"], repositoryFolders: [".claude"], userFolders: [configFolder()] }),
  // Started in a subfolder, Claude Code loads only the local file; a new worktree has only the shared one. It runs an
  // identical command once.
  repositoryConfigs: ({ root }) => [
    { file: join(root, ".claude", "settings.json"), entries },
    { file: join(root, ".claude", "settings.local.json"), entries, personal: true },
  ],
  userConfigs: () => [{ file: join(configFolder(), "settings.json"), entries }],
};
