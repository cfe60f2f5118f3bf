import { expect, test } from "bun:test";
import { patchEdits, patchHeaders } from "../../adapters/agents/patch-files.ts";
import { writtenLines } from "../../adapters/agents/payload.ts";

const PATCH = `*** Begin Patch
*** Add File: docs/new notes.md
+*** Add File: not-a-header.txt
*** Update File: /repo/old.ts
*** Move to: /repo/new.ts
@@
 *** Delete File: context.txt
-const a = 1;
+const a = 2;
*** Delete File: gone.txt
*** End Patch`;

test.each(["\n", "\r\n"])("a patch with %j line ends names every file that it touches and no other", (end) => {
  expect(patchEdits(PATCH.replaceAll("\n", end))).toEqual([
    { path: "docs/new notes.md", wrote: writtenLines("*** Add File: not-a-header.txt") },
    { path: "/repo/old.ts", wrote: [] },
    { path: "/repo/new.ts", wrote: writtenLines("const a = 2;") },
    { path: "gone.txt", wrote: [] },
  ]);
});

test("a patch's headers name the same files and hold none of their text", () => {
  expect(patchEdits(patchHeaders(PATCH)).map(({ path }) => path)).toEqual(patchEdits(PATCH).map(({ path }) => path));
  expect(patchHeaders(PATCH)).not.toContain("const a");
});
