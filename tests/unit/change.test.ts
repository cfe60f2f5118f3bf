import { expect, test } from "bun:test";
import { extend, holds } from "../../machines/change.ts";
import { ABSENT, printOf, stemsOf } from "../../machines/print.ts";

const print = (text) => text === null ? ABSENT : printOf(Buffer.from(text));
const difference = (base, result) => ({
  base: print(base),
  result: print(result),
  stems: () => ({ base: stemsOf(Buffer.from(base ?? "")), result: stemsOf(Buffer.from(result ?? "")) }),
});
const lines = (name, count) => Array.from({ length: count }, (_, index) => `${name}${index}()\n`).join("");

test.each([
  ["the edit itself", "a\n", "a\nb\n", "a\nb\n", true],
  ["the edit and more", "a\n", "a\nb\n", "a\nb\nc\n", true],
  ["the edit with words added to its line", "a\n", "a\nby agent\n", "a\nby agent and person\n", true],
  ["the edit reformatted", "a\n", "a\nx = 'b'\n", 'a\r\n  x="b";\r\n', true],
  ["another change to the same line", "one\n", "two\n", "mine\n", false],
  ["only a short line in common", "", `${lines("a", 20)}return null\n`, `${lines("b", 20)}return null\n`, false],
  ["a deletion of lines", "a\nb\n", "a\n", "a\nc\n", true],
  ["a deletion of the file", "a\n", null, null, true],
  ["an edit to a file that the agent had deleted", "a\n", null, "b\n", false],
  ["a new empty file", null, "", "", true],
  ["a change of order", "a\nb\n", "b\na\n", "b\na\n", true],
  ["other binary content", "\0a", "\0b", "\0c", false],
])("a commit with %s is judged rightly", (_, before, after, committed, expected) => {
  expect(holds({ before: print(before), after: print(after) }, difference(before, committed))).toBe(expected);
  expect(holds({ before: null, after: print(after) }, difference(before, committed))).toBe(expected);
});

test("what the person wrote between two edits is not the agent's", () => {
  const change = extend(
    { before: print("a\n"), after: print("a\nb\n") },
    { before: print("a\nb\nmine\n"), after: print("a\nb\nmine\nc\n") },
  );
  expect(holds(change, difference("a\n", "a\nmine\n"))).toBe(false);
  expect(holds(change, difference("a\n", "a\nb\n"))).toBe(true);
  expect(holds(change, difference("a\n", "a\nc\n"))).toBe(true);
});

test("a print has the numbers that stores already hold", () => {
  expect(print('const a = "é";\r\n\n}\nexport const somethingRatherLong = compute(1, 2);')).toEqual({
    size: 69,
    whole: 713616322390617,
    lines: [2450218096291475, -3745579344317041],
  });
});
