import { expect, test } from "bun:test";
import { linesWritten } from "../../adapters/agents/written-text.ts";

const PATCH =
  "*** Begin Patch\n*** Add File: b.ts\n+other\n*** Update File: src/a.ts\n@@\n kept\n-gone\n+new\n*** End Patch";

test.each([
  ["Write", { file_path: "/repo/src/a.ts", content: "  new\n" }],
  ["Edit", { file_path: "/repo/src/a.ts", old_string: "kept\ngone", new_string: "kept\nnew" }],
  ["edit", { filePath: "a.ts", oldString: "kept", newString: "kept\nnew" }],
  ["replace_file_content", { TargetFile: "/repo/src/a.ts", TargetContent: "kept", ReplacementContent: "kept\nnew" }],
  ["apply_patch", PATCH],
  ["apply_patch", { patchText: PATCH }],
  ["apply_patch", {
    "/repo/b.ts": { content: "other\n" },
    "/repo/src/a.ts": { unified_diff: "@@\n kept\n-gone\n+new\n" },
  }],
])("%s with %j adds only its new line", (name, input) => {
  const call = `${name} ${typeof input === "string" ? input : JSON.stringify(input)}`;
  expect([...linesWritten(call, "src/a.ts")]).toEqual(["new"]);
});

test.each([
  ["Write", { file_path: "/repo/lib/a.ts", content: "new\n" }],
  ["Write", { file_path: "/repo/notes.md", content: "src/a.ts\nnew\n" }],
  ["Agent", { prompt: "Put this in src/a.ts:\nnew" }],
])("%s with %j adds nothing to the file", (name, input) => {
  expect([...linesWritten(`${name} ${JSON.stringify(input)}`, "src/a.ts")]).toEqual([]);
});
