/** The refusal that Claude Code reads from a PreToolUse hook, and that other agents have adopted. */
export function permissionDenial(message: string): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: message },
  };
}
