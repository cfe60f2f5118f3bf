import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import * as z from "zod/mini";
import { realPath, type Repository } from "../../git/repository.ts";
import { hookLine } from "../../install/hook-line.ts";
import { readJsonc } from "../../jsonc-file.ts";
import type { AgentSetup, Finding } from "../agent.ts";
import { copilotHome } from "./folders.ts";
import { EDIT_TOOLS, SHELL_TOOLS } from "./tools.ts";

const recordedTools = [...EDIT_TOOLS, ...SHELL_TOOLS].join("|");

const MATCHERS = {
  sessionStart: undefined,
  userPromptSubmitted: undefined,
  // Every tool, because a subagent that is out of budget is refused whichever it tries next.
  preToolUse: undefined,
  postToolUse: recordedTools,
  postToolUseFailure: `${recordedTools}|task`,
  subagentStart: undefined,
  subagentStop: undefined,
  agentStop: undefined,
  sessionEnd: undefined,
};

// Copilot denies a tool whose hook fails in any way, which the hook line never does.
const hooks = Object.entries(MATCHERS).map(([event, matcher]) => [
  event,
  [{ type: "command", matcher, bash: hookLine(["copilot-cli", event]), timeoutSec: 30 }],
]);

const content = `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;

const settingsSchema = z.object({
  trustedFolders: z.catch(z.array(z.string()), []),
  disableAllHooks: z.catch(z.optional(z.boolean()), undefined),
});

const userHooks = () => join(copilotHome(), "hooks", "turnbook.json");

export const setup: AgentSetup = {
  signs: () => ({ programs: ["copilot"], repositoryFolders: [".github/copilot"], userFolders: [copilotHome()] }),
  repositoryConfigs: ({ root }) => [{ file: join(root, ".github", "hooks", "turnbook.json"), content }],
  userConfigs: () => [{ file: userHooks(), content }],
  check,
};

function check({ root }: Repository): Finding[] {
  const read = (file: string) => ({ file, ...settingsSchema.safeParse(readJsonc(file)).data });
  const user = ["config.json", "settings.json"].map((name) => read(join(copilotHome(), name)));
  const project = ["settings.json", "settings.local.json"].map((name) => read(join(root, ".github", "copilot", name)));

  const deciding = [...user, ...project].findLast(({ disableAllHooks }) => disableAllHooks !== undefined);
  if (deciding?.disableAllHooks) {
    return [{ level: "problem", message: `hooks are switched off; remove disableAllHooks from ${deciding.file}` }];
  }
  if (existsSync(userHooks())) return [];
  const holdsRoot = (folder: string) => join(root, sep).startsWith(join(realPath(folder), sep));
  if (process.env.COPILOT_ALLOW_ALL === "true" || user.some(({ trustedFolders }) => trustedFolders?.some(holdsRoot))) {
    return [{ level: "ok", message: "folder trusted" }];
  }
  const message = `Copilot CLI skips the hooks of a folder that is not trusted; start \`copilot\` in ${root} and ` +
    "trust it for future sessions, or pass --trust-folder with -p";
  return [{ level: "warning", message }];
}
