import type { Agent, AgentHistory, AgentSetup, SideFiles } from "./agent.ts";

export interface AgentEntry {
  title: string;
  /** Variables that name the session or subagent in the commands that the agent runs. With none, ancestry tells. */
  sessionVariables: string[];
  /** In a subagent the variable holds an id that only the transcript tells, and tells late. */
  aliasesTasks?: true;
  /** Hooks that only keep something for a later reader, by event. They load neither the store nor the machine. */
  feeds?: Record<string, () => Promise<{ run(args: string[]): void }>>;
  agent(): Promise<{ agent: Agent }>;
  setup(): Promise<{ setup: AgentSetup }>;
  history(): Promise<{ history: AgentHistory }>;
  sideFiles?(): Promise<{ sideFiles: SideFiles }>;
}

/** Every supported agent, by the name that commands and hooks use. */
export const AGENTS = {
  "antigravity": {
    title: "Antigravity",
    sessionVariables: ["ANTIGRAVITY_CONVERSATION_ID"],
    feeds: { title: () => import("./antigravity/title-hook.ts") },
    agent: () => import("./antigravity/agent.ts"),
    setup: () => import("./antigravity/setup.ts"),
    history: () => import("./antigravity/history.ts"),
    sideFiles: () => import("./antigravity/side-files.ts"),
  },
  "claude-code": {
    title: "Claude Code",
    sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
    agent: () => import("./claude-code/agent.ts"),
    setup: () => import("./claude-code/setup.ts"),
    history: () => import("./claude-code/history.ts"),
    sideFiles: () => import("./claude-code/side-files.ts"),
  },
  "codex": {
    title: "Codex",
    sessionVariables: ["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
    agent: () => import("./codex/agent.ts"),
    setup: () => import("./codex/setup.ts"),
    history: () => import("./codex/history.ts"),
  },
  "copilot-cli": {
    title: "Copilot CLI",
    sessionVariables: ["COPILOT_AGENT_SESSION_ID"],
    aliasesTasks: true,
    agent: () => import("./copilot-cli/agent.ts"),
    setup: () => import("./copilot-cli/setup.ts"),
    history: () => import("./copilot-cli/history.ts"),
  },
  "cursor": {
    title: "Cursor",
    sessionVariables: ["CURSOR_CONVERSATION_ID"],
    agent: () => import("./cursor/agent.ts"),
    setup: () => import("./cursor/setup.ts"),
    history: () => import("./cursor/history.ts"),
  },
  "factory-droid": {
    title: "Factory Droid",
    sessionVariables: [],
    agent: () => import("./factory-droid/agent.ts"),
    setup: () => import("./factory-droid/setup.ts"),
    history: () => import("./factory-droid/history.ts"),
    sideFiles: () => import("./factory-droid/side-files.ts"),
  },
  "gemini-cli": {
    title: "Gemini CLI",
    sessionVariables: [],
    agent: () => import("./gemini-cli/agent.ts"),
    setup: () => import("./gemini-cli/setup.ts"),
    history: () => import("./gemini-cli/history.ts"),
  },
  "opencode": {
    title: "OpenCode",
    sessionVariables: ["TURNBOOK_OPENCODE_SESSION"],
    agent: () => import("./opencode/agent.ts"),
    setup: () => import("./opencode/setup.ts"),
    history: () => import("./opencode/history.ts"),
  },
} satisfies Record<string, AgentEntry>;

export type AgentName = keyof typeof AGENTS;

export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

export function isAgentName(name: string): name is AgentName {
  return Object.hasOwn(AGENTS, name);
}
