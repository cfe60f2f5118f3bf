import { join, relative } from "node:path";
import * as z from "zod/mini";
import { realPath } from "../../git/repository.ts";
import type { ConfigEntry } from "../../install/config-file.ts";
import { hookLine } from "../../install/hook-line.ts";
import { readJsonc } from "../../jsonc-file.ts";
import type { AgentSetup, Finding } from "../agent.ts";
import { geminiFolder, settingsFile } from "./brain.ts";
import { titleFinding, titleSlot } from "./title-slot.ts";
import { EDIT_TOOLS } from "./tools.ts";

const handlers = (event: string) => [{ type: "command", command: hookLine(["antigravity", event]) }];

const entries: ConfigEntry[] = [{
  path: ["turnbook"],
  mode: "set",
  value: {
    SessionStart: handlers("SessionStart"),
    PreInvocation: handlers("PreInvocation"),
    // Every tool, because a subagent that is out of budget is refused whichever it tries next.
    PreToolUse: [{ matcher: "*", hooks: handlers("PreToolUse") }],
    PostToolUse: [{
      matcher: [...EDIT_TOOLS, "run_command", "invoke_subagent", "manage_subagents"].join("|"),
      hooks: handlers("PostToolUse"),
    }],
    Stop: handlers("Stop"),
  },
}];

export const setup: AgentSetup = {
  signs: () => ({
    programs: ["agy"],
    repositoryFolders: [".agents/hooks.json"],
    userFolders: ["antigravity-cli", "antigravity", "antigravity-ide"].map((name) => join(geminiFolder(), name)),
  }),
  repositoryConfigs: ({ root }) => [{ file: join(root, ".agents", "hooks.json"), entries }],
  userConfigs: () => [{ file: join(geminiFolder(), "config", "hooks.json"), entries }],
  slots: [titleSlot],
  check: ({ root }) => [...trustFindings(root), titleFinding()],
};

function trustFindings(root: string): Finding[] {
  const settings = z.object({ trustedWorkspaces: z.array(z.string()) }).safeParse(readJsonc(settingsFile())).data;
  if (settings?.trustedWorkspaces.some((folder) => !relative(realPath(folder), root).startsWith(".."))) return [];
  return [{ level: "warning", message: "it skips the hooks until this folder is trusted: start agy here and accept" }];
}
