import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { MessageFile } from "../../adapters/git/message.ts";
import { findRepository } from "../../adapters/git/repository.ts";
import { Sandbox } from "../support/sandbox.ts";

const ID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
const LINES = [
  "",
  "",
  "Some prose",
  "fix: a subject",
  "Co-Authored-By: A <a@example.com>",
  "Signed-off-by: A <a@example.com>",
  "See also: this",
  "https://example.com",
  "Key : value",
  "  indented",
  "- an item",
  "# a heading",
  "---",
  "Conflicts:",
  "(cherry picked from commit abc)",
];

test("a trailer goes where git itself would put it", async () => {
  const box = new Sandbox({ agents: [], unborn: true });
  const file = join(box.base, "message");
  const asGit = ["-c", "core.commentChar=\x01", "interpret-trailers", "--no-divider", "--trailer"];
  const property = fc.property(fc.array(fc.constantFrom(...LINES), { minLength: 1, maxLength: 6 }), (lines) => {
    const input = `${lines.join("\n")}\n`;
    box.write(file, input);
    new MessageFile(findRepository(box.repo), file, false).addTrailers([ID]);
    expect(box.read(file)).toBe(box.run("git", [...asGit, `Turnbook-Checkpoint: ${ID}`], { input }).stdout);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
