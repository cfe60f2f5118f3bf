import { testCaptures } from "../support/capture-checks.ts";

const writer = (file) => ({
  subagent_type: "general-purpose",
  task_description: "Write a file",
  files_touched: [file],
  state: "finished",
});
const wrote = (...files_touched) => ({ sessions: [{ files_touched }] });
const delegated = { sessions: [{ files_touched: ["child.txt"], tasks: [writer("child.txt")] }] };
const claudeHooksOnly = { sessions: [], unheard: () => true };

testCaptures("copilot-cli", {
  "a-anthropic-wire": wrote("new.txt"),
  "a-flush-timing": wrote("new.txt"),
  "b-apply-patch": wrote("new.txt"),
  "b-edit-commit": wrote("README.md", "new.txt"),
  "c-subagent": delegated,
  "c-subagent-background": delegated,
  "c-subagent-parallel": {
    sessions: [{ files_touched: ["one.txt", "two.txt"], tasks: [writer("one.txt"), writer("two.txt")] }],
  },
  "d-deny-claude-format": claudeHooksOnly,
  // This one had only a tool hook, so nothing says that its turn is over.
  "d-matcher": { sessions: [{ state: "active", files_touched: ["new.txt"], tasks: [{ state: "finished" }] }] },
  "d-output-variants": { sessions: [{ tasks: Array(4).fill({ state: "finished" }) }] },
  "e-resume": { sessions: [{ turn_count: 2 }] },
  "f-untrusted": { unheard: ({ who }) => who === "MAIN" },
  "g-api-error": wrote("new.txt"),
  "g-claude-settings": claudeHooksOnly,
  "g-compact": wrote("a.txt", "b.txt", "c.txt"),
});
