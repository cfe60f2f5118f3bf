import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { grammarOf } from "../../commands/completions/grammar.ts";
import { inspectAsCommand } from "../../commands/options.ts";
import { createProgram } from "../../commands/program.ts";
import manifest from "../../package.json" with { type: "json" };

const PROJECT = resolve(import.meta.dirname, "../..");
const PAGES = [".", "docs"].flatMap((folder) =>
  readdirSync(join(PROJECT, folder)).filter((name) => name.endsWith(".md")).map((name) => join(folder, name))
);
const LEVELS = grammarOf(createProgram());
const BLOCK = /^ *```(\w*)\n([^]*?)^ *```$/gm;

const read = (page) => readFileSync(join(PROJECT, page), "utf8");
const prose = (page) => read(page).replace(BLOCK, "");
const spans = (text) => Array.from(text.matchAll(/`([^`]+)`/g), ([, code]) => code.replace(/\s+/g, " "));
const flagsIn = (text) => text.match(/(?<![\w-])--?[a-zA-Z][\w-]*/g) ?? [];
const flagsOf = ({ flags }) => flags.flatMap(({ names }) => names);

/** The arguments of each `turnbook` command that a page's examples run. */
function examples(page) {
  const lines = Array.from(read(page).matchAll(BLOCK)).filter(([, language]) => /^(sh|console|yaml)$/.test(language))
    .flatMap(([, , code]) => Array.from(code.matchAll(/(?:^|^\$ |\$\(|run: )turnbook ([^#>)\n]+)/gm)));
  return lines.map(([, line]) => line.trim().split(/ +/));
}

/** Parses a command line without running it. */
function parse(args) {
  const disarm = (command) => {
    command.configureOutput({ writeOut() {}, outputError() {}, writeErr() {} });
    if (command.parent) command.action(() => {});
    command.commands.forEach(disarm);
    return command;
  };
  disarm(createProgram()).parse(inspectAsCommand(args), { from: "user" });
}

/** The command that a mention such as `turnbook budget set --max-cost` names, and the options that it gives it. */
function mentioned(code) {
  const words = inspectAsCommand(code.replace(/^turnbook /, "").split(" "));
  const line = `turnbook ${words.join(" ")} `;
  return { level: LEVELS.findLast(({ path }) => line.startsWith(`${path} `)), words, flags: flagsIn(line) };
}

function anchors(page) {
  return Array.from(
    prose(page).matchAll(/^#+ (.*)/gm),
    ([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );
}

test("every example in the manual is a command line that the program accepts", () => {
  const all = PAGES.flatMap(examples);
  expect(all.length).toBeGreaterThan(20);
  for (const args of all) expect(() => parse(args), args.join(" ")).not.toThrow();
  expect(() => parse(["log", "--format", "pdf"])).toThrow();
});

test.each(PAGES)("the commands, options and npm scripts that %s mentions exist", (page) => {
  const wrong = spans(prose(page)).filter((code) => {
    const script = code.match(/^npm run ([\w:-]+)/)?.[1];
    if (script) return !Object.hasOwn(manifest.scripts, script);
    const { level, words, flags } = mentioned(code);
    if (level === LEVELS[0] && !code.startsWith("turnbook ")) return false;
    if (level === LEVELS[0] && !words[0].startsWith("-")) return true;
    return flags.some((flag) => !flagsOf(level).includes(flag));
  });
  expect(wrong).toEqual([]);
});

test("the reference has a section for each command, with exactly its options", () => {
  const [introduction, ...sections] = prose("docs/commands.md").split(/^##+ /m);
  const documented = (text) => [...new Set(spans(text).flatMap(flagsIn))];
  expect(documented(introduction)).toEqual(expect.arrayContaining(flagsOf(LEVELS[0])));
  expect(introduction).toContain("`turnbook help ");

  for (const level of LEVELS.slice(1).filter(({ path }) => path !== "turnbook help")) {
    const section = sections.find((text) => text.startsWith("`") && mentioned(spans(text)[0]).level === level) ?? "";
    expect(section, level.path).not.toBe("");
    expect(documented(section).filter((flag) => flag !== "--inspect").sort(), level.path)
      .toEqual(flagsOf(level).filter((flag) => !["-h", "--help"].includes(flag)).sort());
  }
});

test.each(PAGES)("the links in %s lead to files and headings that exist", (page) => {
  const links = Array.from(prose(page).matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(PROJECT, target)) || anchor !== undefined && !anchors(target).includes(anchor);
  });
  expect(broken).toEqual([]);
});
