import { join } from "node:path";
import type { AgentSetup } from "../agent.ts";
import { hookGroups } from "../hook-entries.ts";
import { configFolder } from "./folders.ts";
import { EDIT_TOOLS, REPORT_TOOL, SHELL_TOOL } from "./tools.ts";
import { obstacles } from "./trust.ts";

const entries = hookGroups(
  "gemini-cli",
  {
    SessionStart: null,
    BeforeAgent: null,
    // Every tool, because a subagent that is out of budget is refused whichever it tries next.
    BeforeTool: "*",
    AfterTool: `^(${[...EDIT_TOOLS, SHELL_TOOL, REPORT_TOOL].join("|")})$`,
    AfterAgent: null,
    SessionEnd: null,
  },
  { handler: { name: "turnbook", timeout: 30_000 } },
);

export const setup: AgentSetup = {
  // Antigravity shares the user's folder, so only what Gemini CLI alone puts there counts.
  signs: () => ({
    programs: ["gemini"],
    repositoryFolders: [".gemini/settings.json"],
    userFolders: [join(configFolder(), "projects.json")],
  }),
  repositoryConfigs: ({ root }) => [{ file: join(root, ".gemini", "settings.json"), entries }],
  userConfigs: () => [{ file: join(configFolder(), "settings.json"), entries }],
  check: ({ root }) => obstacles(root, entries),
};
