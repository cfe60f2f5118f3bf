import { join } from "node:path";
import { home } from "../../user-folders.ts";
import type { AgentSetup, Finding } from "../agent.ts";
import { databaseFile, dataFolder, sessionRow, storedIn } from "./database.ts";
import { PLUGIN } from "./plugin.ts";

/** Variables that keep OpenCode from loading a plugin, with what each keeps out. */
const SWITCHES = { OPENCODE_PURE: "any plugin", OPENCODE_DISABLE_PROJECT_CONFIG: "a repository's plugins" };

function configFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "opencode");
}

export const setup: AgentSetup = {
  signs: () => ({
    programs: ["opencode"],
    repositoryFolders: [".opencode", "opencode.json", "opencode.jsonc"],
    userFolders: [configFolder(), dataFolder()],
  }),
  repositoryConfigs: ({ root }) => [{ file: join(root, ".opencode", "plugins", "turnbook.js"), content: PLUGIN }],
  userConfigs: () => [{ file: join(configFolder(), "plugins", "turnbook.js"), content: PLUGIN }],
  check() {
    // Throws, which `doctor` shows, where the database is damaged or has another layout.
    sessionRow(storedIn(databaseFile(), ""));
    return Object.entries(SWITCHES).filter(([name]) => /^(1|true)$/i.test(process.env[name] ?? ""))
      .map(([name, what]): Finding => ({ level: "warning", message: `it does not load ${what} while ${name} is set` }));
  },
};
