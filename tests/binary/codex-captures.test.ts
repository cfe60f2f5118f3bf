import { testCaptures } from "../support/capture-checks.ts";

const finished = (task_description, files_touched = []) => ({ task_description, files_touched, state: "finished" });
const edited = { sessions: [{ files_touched: ["README.md", "new.txt"] }] };
const delegated = (description, turn_count = 1) => ({
  sessions: [{ turn_count, files_touched: ["child.txt"], tasks: [finished(description, ["child.txt"])] }],
});
const noHooks = { sessions: [], unheard: () => true };

testCaptures("codex", {
  "b-edit-commit": edited,
  "b-edit-commit-direct-tools": edited,
  "b-sandboxed-commit": edited,
  "c-subagent": delegated("writer"),
  "c-subagent-followup": { sessions: [{ tasks: [finished("writer")] }] },
  "c-subagent-fork": delegated("writer", 2),
  "c-subagent-v1-fork": delegated("[[CHILD]] write child.txt"),
  "d-deny-followup": { sessions: [{ tasks: [finished("writer")] }] },
  // These three had only tool hooks, so the transcripts tell the rest.
  "d-matchers": {
    sessions: [{ state: "idle", files_touched: ["README.md", "new.txt"], tasks: [{ task_description: "writer" }] }],
  },
  "d-matchers-v1": { sessions: [{ state: "idle", tasks: [{}] }] },
  "h-doc-recipe": { sessions: [{ state: "idle", files_touched: ["README.md", "new.txt"] }] },
  "d-output-variants": { sessions: [{ tasks: Array(5).fill({ state: "finished" }) }] },
  "e-fork": { sessions: [{}, {}] },
  "e-resume": { sessions: [{ turn_count: 2 }] },
  "f-untrusted-hooks": noHooks,
  "f-untrusted-project": noHooks,
  "f-user-hooks-untrusted": noHooks,
  "g-worktree": { unheard: (_, index) => index === 0 },
});
