import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Cli, installed } from "../cli.ts";
import { chatCompletions } from "../wires/chat-completions.ts";

/** GitHub Copilot CLI, in its offline mode with a provider of the user's own. */
export const copilotCli: Cli = {
  name: "copilot-cli",
  wire: chatCompletions,
  cacheWrites: ["cacheWrite"],
  sessionId: /"type":"result".*"sessionId":"([^"]+)"/,

  prepare({ home, apiUrl, prompt, resume }) {
    shareUnpackedProgram(home);
    return {
      command: [
        installed(`@github/copilot-linux-${process.arch}/copilot`),
        ...["--allow-all-tools", "--no-auto-update", "--disable-builtin-mcps", "--output-format", "json"],
        ...resume ? [`--resume=${resume}`] : [],
        ...["-p", prompt],
      ],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_ALLOW_ALL: "true",
        COPILOT_MODEL: "gpt-4.1",
        COPILOT_PROVIDER_BASE_URL: `${apiUrl}/v1`,
        COPILOT_PROVIDER_API_KEY: "dummy",
      },
    };
  },

  write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
  delegate: (prompt, { delegate, description, background }) => ({
    tool: "task",
    input: {
      name: delegate,
      agent_type: "general-purpose",
      description,
      prompt,
      mode: background ? "background" : "sync",
    },
  }),
};

/** The program unpacks itself into the cache, slowly. Sharing all of XDG_CACHE_HOME would share Turnbook's too. */
function shareUnpackedProgram(home: string): void {
  const shared = installed(".cache/copilot");
  const link = join(home, ".cache", "copilot");
  if (existsSync(link)) return;
  for (const folder of [shared, dirname(link)]) mkdirSync(folder, { recursive: true });
  symlinkSync(shared, link);
}
