/** Codex's tools for subagents, in both generations. */

export type AgentTool = "spawn" | "revive" | "coordinate";

/** What a tool does to subagents, if anything. Hooks put its namespace before its name, with no separator. */
export function agentTool(name: string): AgentTool | null {
  if (name.startsWith("mcp__")) return null;
  if (name.endsWith("spawn_agent")) return "spawn";
  if (/(followup_task|send_input|resume_agent)$/.test(name)) return "revive";
  // A plain message does not wake an idle subagent.
  return /(send_message|(wait|close|interrupt)_agent|list_agents)$/.test(name) ? "coordinate" : null;
}
