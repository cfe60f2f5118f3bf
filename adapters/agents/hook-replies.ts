/** The refusal that Claude Code reads from a PreToolUse hook, and that other agents have adopted. */
export function permissionDenial(message: string): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: message },
  };
}

/** A {@link permissionDenial} as a hook prints it, for agents that end a subagent on `continue: false`. */
export function haltingRefusal(message: string, { halt }: { halt: boolean }): string {
  return JSON.stringify({ ...permissionDenial(message), ...(halt && { continue: false }) });
}
