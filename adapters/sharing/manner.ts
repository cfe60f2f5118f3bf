import type { GitOptions } from "../git/run.ts";

/** Who is there while git talks to a remote: a person at a terminal, a script, or nobody at all. */
export type Manner = "terminal" | "script" | "background";

const BACKGROUND_LIMIT_MS = 10 * 60_000;

/** Git, ssh and credential managers would each ask for a password in their own way. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};

/** These options as they should be for a command that uses the network. */
export function inManner(manner: Manner, options: GitOptions): GitOptions {
  if (manner !== "background") return { ...options, showsProgress: manner === "terminal" };
  return { ...options, env: { ...options.env, ...NO_PROMPTS }, timeoutMs: BACKGROUND_LIMIT_MS };
}
