import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { configState, installConfig, removeConfig } from "../../adapters/install/config-file.ts";
import { addExclude, removeExclude } from "../../adapters/install/exclude.ts";
import { hookLine } from "../../adapters/install/hook-line.ts";
import { findRepository } from "../../adapters/git/repository.ts";
import { readJsonc, setJsonc } from "../../adapters/jsonc-file.ts";
import { put, sh, snapshot, useSandbox } from "./install-sandbox.ts";

const box = useSandbox();
const file = () => box.path("repo/.agent/settings.json");
const undo = () => box.path("undo");
const text = () => readFileSync(file(), "utf8");
const handler = (event) => ({ type: "command", command: hookLine(["agent", event]) });
const group = (event, matcher = "*") => ({ matcher, hooks: [handler(event)] });
const theirs = { type: "command", command: "lint" };
const config = (matcher = "*") => ({
  file: file(),
  entries: ["Stop", "PreToolUse"].map((event) => ({
    path: ["hooks", event],
    value: group(event, matcher),
    mode: "append",
  })),
});

/** Settings as people write them: any spacing, comments between any tokens, trailing commas, BOM and CRLF. */
const settings = (() => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", "\n\t", "\n\n", " // note, ]\n", " /* note } */ ", "\n// note\n");
  const padded = (item) => fc.tuple(gap, item, gap).map((parts) => parts.join(""));
  const list = (open, items, close) =>
    fc.tuple(items, fc.boolean(), gap).map(([parts, trailing, end]) =>
      open + parts.join(",") + (trailing && parts.length ? "," : "") + end + close
    );
  const object = (members) =>
    list(
      "{",
      fc.tuple(
        ...Object.entries(members).map(([key, value]) =>
          fc.option(padded(padded(value).map((v) => `"${key}":${v}`)), { freq: 3 })
        ),
      )
        .map((parts) => parts.filter(Boolean)),
      "}",
    );
  const groups = list("[", fc.array(padded(fc.constant(JSON.stringify({ hooks: [theirs] }))), { maxLength: 2 }), "]");
  const root = object({
    model: fc.constant('"é // x"'),
    hooks: object({ Stop: groups, Other: groups }),
    n: fc.constant("1.0"),
  });
  return fc.tuple(fc.constantFrom("", "\uFEFF"), padded(root), fc.constantFrom("\n", "\r\n"))
    .map(([bom, body, eol]) => bom + body.replaceAll("\n", eol));
})();
const notes = (source) => source.match(/note/g)?.length;

test("installing twice and removing gives any settings file back byte for byte", async () => {
  await fc.assert(
    fc.property(settings, (source) => {
      put(file(), source);
      const before = readJsonc(file());
      expect(installConfig(config("old"), undo())).toBe("added");
      expect(configState(config())).toBe("outdated");
      expect(installConfig(config(), undo())).toBe("updated");
      expect(installConfig(config(), undo())).toBe("unchanged");
      const Stop = [...before.hooks?.Stop ?? [], group("Stop")];
      expect(readJsonc(file())).toEqual({
        ...before,
        hooks: { ...before.hooks, Stop, PreToolUse: [group("PreToolUse")] },
      });
      expect(notes(text())).toBe(notes(source));
      if (source.includes("\r\n")) expect(text()).not.toMatch(/(?<!\r)\n/);
      expect(removeConfig(config(), undo())).toBe(true);
      expect(text()).toBe(source);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("after the user edits any settings file, removal takes only our entries", async () => {
  await fc.assert(
    fc.property(settings, fc.boolean(), (source, reinstall) => {
      put(file(), source);
      const before = readJsonc(file());
      installConfig(config("old"), undo());
      setJsonc(file(), ["theme"], "dark");
      if (reinstall) installConfig(config(), undo());
      removeConfig(config(), undo());
      expect(readJsonc(file())).toEqual({ ...before, theme: "dark" });
      expect(notes(text())).toBe(notes(source));
    }),
    { seed: 2, numRuns: 200 },
  );
});

test("deleting any key keeps the other values", async () => {
  await fc.assert(
    fc.property(settings, fc.constantFrom("model", "n", "hooks"), (source, key) => {
      put(file(), source);
      const { [key]: _, ...rest } = readJsonc(file());
      setJsonc(file(), [key], undefined);
      expect(readJsonc(file())).toEqual(rest);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test.each(["\t", "  ", "    "])("a file indented by %j stays so, and is restored with no undo record", (indent) => {
  const print = (value) => JSON.stringify(value, null, indent) + "\n";
  const source = print({ hooks: { Stop: [{ hooks: [theirs] }] } });
  put(file(), source);
  installConfig(config(), undo());
  expect(text()).toBe(print(readJsonc(file())));
  rmSync(undo(), { recursive: true });
  removeConfig(config(), undo());
  expect(text()).toBe(source);
});

test("files and folders made for us go, in either order", () => {
  mkdirSync(box.path("repo"));
  const plugin = { file: box.path("repo/.agent/plugins/turnbook.js"), content: `run(${JSON.stringify(hookLine([]))})` };
  for (const each of [config(), plugin]) expect(installConfig(each, undo())).toBe("added");
  expect(statSync(box.path("undo/undo.json")).mode & 0o777).toBe(0o600);
  for (const each of [config(), plugin]) expect(removeConfig(each, undo())).toBe(true);
  expect([snapshot(box.path("repo")), snapshot(undo())]).toEqual([{}, {}]);
  expect(removeConfig(config(), undo())).toBe(false);
});

test.each(["", "\n", "\uFEFF", "// only a comment"])("the blank file %j is used and given back", (source) => {
  put(file(), source);
  installConfig(config(), undo());
  expect(configState(config())).toBe("installed");
  removeConfig(config(), undo());
  expect(text()).toBe(source);
});

test("a hook that the user put into our group survives an update and removal", () => {
  installConfig(config(), undo());
  setJsonc(file(), ["hooks", "Stop"], [{ matcher: "*", hooks: [handler("Stop"), theirs] }]);
  expect(configState(config())).toBe("installed");
  installConfig(config("new"), undo());
  expect(readJsonc(file()).hooks.Stop).toEqual([{ matcher: "*", hooks: [theirs] }, group("Stop", "new")]);
  removeConfig(config(), undo());
  expect(readJsonc(file())).toEqual({ hooks: { Stop: [{ matcher: "*", hooks: [theirs] }] } });
});

test("updated entries keep their index, and several may share an array", () => {
  put(file(), JSON.stringify({ Stop: [group("Stop", "old"), theirs] }));
  const values = [group("Stop", "a"), group("Stop", "b")];
  const both = { file: file(), entries: values.map((value) => ({ path: ["Stop"], value, mode: "append" })) };
  installConfig(both, undo());
  expect(readJsonc(file()).Stop[1]).toEqual(theirs);
  expect(readJsonc(file()).Stop).toHaveLength(3);
  expect(configState(both)).toBe("installed");
  removeConfig(both, undo());
  expect(readJsonc(file())).toEqual({ Stop: [theirs] });
});

test("a replaced value comes back, and one that the user chose since stays", () => {
  const title = { file: file(), entries: [{ path: ["title"], value: handler("title"), mode: "set" }] };
  put(file(), JSON.stringify({ title: theirs }));
  installConfig(title, undo());
  setJsonc(file(), ["theme"], "dark");
  removeConfig(title, undo());
  expect(readJsonc(file())).toEqual({ title: theirs, theme: "dark" });

  installConfig(title, undo());
  setJsonc(file(), ["title"], "mine");
  expect(removeConfig(title, undo())).toBe(false);
  expect(readJsonc(file()).title).toBe("mine");
});

test("a default never overwrites, and stays while other hooks need it", () => {
  const cursor = { file: file(), entries: [{ path: ["version"], value: 1, mode: "default" }, ...config().entries] };
  installConfig(cursor, undo());
  setJsonc(file(), ["hooks", "Other"], [theirs]);
  removeConfig(cursor, undo());
  expect(readJsonc(file())).toEqual({ version: 1, hooks: { Other: [theirs] } });
  setJsonc(file(), ["version"], 2);
  installConfig(cursor, undo());
  expect(readJsonc(file()).version).toBe(2);
});

test("of a repeated key, the one that agents read is edited", () => {
  put(file(), '{"hooks": {}, "hooks": {"Other": []}}');
  installConfig(config(), undo());
  expect(JSON.parse(text()).hooks.Stop).toEqual([group("Stop")]);
});

test.each([true, false])("a symlink and its target's mode are kept (target exists: %p)", (exists) => {
  mkdirSync(box.path("repo/.agent"), { recursive: true });
  if (exists) put(box.path("repo/dotfiles/settings.json"), "{}", 0o660);
  symlinkSync("../dotfiles/settings.json", file());
  const before = snapshot(box.path("repo"));
  installConfig(config(), undo());
  expect(readFileSync(box.path("repo/dotfiles/settings.json"), "utf8")).toContain("Stop");
  removeConfig(config(), undo());
  expect(snapshot(box.path("repo"))).toEqual(before);
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', "settings.json:3:3: not valid JSON (comma expected)"],
  ["[]", "the top level must be an object, got array"],
  ['{"hooks": null}', '"hooks" must be an object, got null'],
  ['{"hooks": {"PreToolUse": {}}}', '"hooks.PreToolUse" must be an array, got object'],
  ["[".repeat(100_000), "nested over 100 levels deep"],
  ["[}".repeat(100_000), "settings.json:1:"],
  [" ".repeat(3 * 2 ** 20), "larger than 2 MB"],
  [Buffer.from('{"a": "é"}', "latin1"), "UTF-8"],
].map(([source, message]) => [message, source]))("a bad file is refused and left alone: %s", (message, source) => {
  put(file(), source);
  expect(() => installConfig(config(), undo())).toThrow(message);
  expect(configState(config()).unreadable).toContain(message);
  expect(readFileSync(file()).equals(Buffer.from(source))).toBe(true);
});

test("a whole file is replaced or deleted only when it is ours", () => {
  const owned = (event) => ({ file: file(), content: JSON.stringify(handler(event)) });
  put(file(), "// my own turnbook plugin");
  expect(() => installConfig(owned("a"), undo())).toThrow("was not written by Turnbook");
  expect(removeConfig(owned("a"), undo())).toBe(false);
  expect(text()).toBe("// my own turnbook plugin");
  writeFileSync(file(), owned("old").content);
  expect(installConfig(owned("a"), undo())).toBe("updated");
  removeConfig(owned("a"), undo());
  expect(existsSync(file())).toBe(false);
});

test.each([[null], [""], ["*.log"], ["*.log\r\n"], ["/a\n"]])(
  "excluded paths are ignored, then %j is back",
  (source) => {
    sh("git init -q --template= repo", box.root);
    const repository = findRepository(box.path("repo"));
    if (source !== null) put(box.path("repo/.git/info/exclude"), source);
    const paths = ["a", ".agent/my [1].json"];
    for (const path of paths) put(box.path("repo", path), "");
    const before = snapshot(repository.root);
    for (const path of [...paths, ...paths]) addExclude(repository, path, undo());
    expect(sh("git status --porcelain", repository.root).stdout).toBe("");
    for (const path of paths) removeExclude(repository, path, undo());
    expect(snapshot(repository.root)).toEqual(before);
  },
);
