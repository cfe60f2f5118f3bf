import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ConfigEntry } from "../../install/config-file.ts";
import { hookLine } from "../../install/hook-line.ts";
import type { AgentSetup } from "../agent.ts";
import { cursorFolder, transcriptIn } from "./folders.ts";
import { EDIT_TOOLS, SPAWN_TOOLS } from "./tools.ts";

const recordedTools = [...EDIT_TOOLS, "Shell", ...SPAWN_TOOLS].join("|");

const matchers = {
  sessionStart: undefined,
  beforeSubmitPrompt: undefined,
  // Every tool, because a subagent that is out of budget is refused whichever it tries next.
  preToolUse: undefined,
  postToolUse: recordedTools,
  postToolUseFailure: recordedTools,
  afterFileEdit: undefined,
  subagentStart: undefined,
  subagentStop: undefined,
  stop: undefined,
  sessionEnd: undefined,
};

const entries: ConfigEntry[] = [
  { path: ["version"], mode: "default", value: 1 },
  // No `failClosed`: it would turn the hook's silence into a refusal.
  ...Object.entries(matchers).map(([event, matcher]): ConfigEntry => ({
    path: ["hooks", event],
    mode: "append",
    value: { command: hookLine(["cursor", event]), matcher, timeout: 30 },
  })),
];

export const setup: AgentSetup = {
  // The CLI is also installed as `agent`, a name that proves nothing.
  signs: () => ({
    programs: ["cursor", "cursor-agent"],
    repositoryFolders: [".cursor"],
    userFolders: [cursorFolder()],
  }),
  repositoryConfigs: ({ root }) => [{ file: join(root, ".cursor", "hooks.json"), entries }],
  userConfigs: () => [{ file: join(cursorFolder(), "hooks.json"), entries }],
  // Cursor keeps its trust in no documented place, but it has transcripts only for a workspace that an agent ran in.
  check: ({ root }) =>
    existsSync(dirname(dirname(transcriptIn(root, "any")))) ? [] : [{
      level: "warning",
      message: "it skips a project's hooks until the workspace is trusted: open this folder in Cursor and accept",
    }],
};
