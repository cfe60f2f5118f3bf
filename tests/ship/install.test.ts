import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const PROJECT = resolve(import.meta.dirname, "../..");

/** npm as a user would run it, not as a child of `npm run`. */
function npm(args, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  );
  env.PATH = env.PATH.split(":").filter((folder) => !folder.includes("node_modules")).join(":");
  return execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** Records a turn and a commit through the installed hook lines, with nothing on PATH but git. */
function expectWorking(sandbox, turnbook) {
  const bin = join(sandbox.base, "only-git");
  mkdirSync(bin);
  symlinkSync(sandbox.must("sh", ["-c", "command -v git"]), join(bin, "git"));
  sandbox.env.PATH = bin;
  sandbox.must(turnbook, ["enable", "--agent", "claude-code"]);

  const called = realpathSync(join(sandbox.home, ".turnbook/bin/turnbook"));
  expect(called).toStartWith(sandbox.base);
  expect(readFileSync(called).subarray(0, 2).toString()).not.toBe("#!");
  expect(statSync(called).size).toBeLessThan(100e6);

  const { hooks } = JSON.parse(sandbox.read(".claude/settings.json"));
  sandbox.hook = (_, event, payload) =>
    sandbox.must("/bin/sh", ["-c", hooks[event][0].hooks[0].command], { input: JSON.stringify(payload) });
  new ClaudeSession(sandbox).turn("Add a", "a.txt");
  sandbox.commit("Add a");
  expect(JSON.parse(sandbox.must(turnbook, ["explain", "--json"])).checkpoints)
    .toMatchObject([{ files_touched: ["a.txt"], token_usage: { input_tokens: 300 } }]);
}

function installGlobally(sandbox, source) {
  const prefix = join(sandbox.base, "global");
  npm(["install", "-g", "--prefix", prefix, source], sandbox.base);
  return join(prefix, "bin/turnbook");
}

test("the packed tarball installs a native turnbook", () => {
  const sandbox = new Sandbox({ agents: [] });
  const tarball = npm(["pack", "--silent", "--pack-destination", sandbox.base], PROJECT).trim().split("\n").at(-1);
  expectWorking(sandbox, installGlobally(sandbox, join(sandbox.base, tarball)));
});

test("a git URL installs a native turnbook", () => {
  const sandbox = new Sandbox({ agents: [] });
  const commit = execFileSync("git", ["rev-parse", "HEAD"], { cwd: PROJECT, encoding: "utf8" }).trim();
  expectWorking(sandbox, installGlobally(sandbox, `git+${pathToFileURL(PROJECT)}#${commit}`));
});

test("the executable works when it is copied alone", () => {
  const sandbox = new Sandbox({ agents: [] });
  copyFileSync(BINARY, join(sandbox.base, "turnbook"));
  expectWorking(sandbox, join(sandbox.base, "turnbook"));
});
