import { claudeCode } from "./clis/claude-code.ts";
import { codex } from "./clis/codex.ts";
import { copilotCli } from "./clis/copilot-cli.ts";
import { geminiCli } from "./clis/gemini-cli.ts";
import { opencode } from "./clis/opencode.ts";

/** Every agent whose real CLI runs without a login. */
export const ALL_CLIS = [claudeCode, codex, copilotCli, geminiCli, opencode];
