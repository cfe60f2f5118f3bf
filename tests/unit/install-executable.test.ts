import { expect, test } from "bun:test";
import { copyFileSync, lstatSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { executableState, linkExecutable } from "../../adapters/install/executable.ts";
import { hookLine, isOurs, shellWord } from "../../adapters/install/hook-line.ts";
import { installedExecutable } from "../../adapters/user-folders.ts";
import { put, sh, useSandbox } from "./install-sandbox.ts";

const box = useSandbox();
const project = join(import.meta.dir, "../..");

test("a hook line passes arguments, stdin and stdout, and drops Bun's variables", () => {
  put(installedExecutable(), '#!/bin/sh\nprintf "%s|" "$@" "${BUN_OPTIONS-}${BUN_BE_BUN-}"; cat', 0o755);
  const line = hookLine(["antigravity", "title", "--wrap", `echo 'a' "$b"; c`]);
  const { stdout } = sh(`export BUN_OPTIONS=x BUN_BE_BUN=1; cat | ${line}`, box.root, "payload");
  expect(stdout).toBe(`hook|antigravity|title|--wrap|echo 'a' "$b"; c||payload`);
  expect(isOurs(line)).toBe(true);
  expect(isOurs("echo turnbook hook")).toBe(false);
});

test.each([[null], ["echo oops >&2; exit 2"], ["kill -SEGV $$"]])(
  "a hook line is silent and succeeds with %p",
  (body) => {
    if (body) put(installedExecutable(), `#!/bin/sh\n${body}`, 0o755);
    for (const shell of ["sh", "bash"]) {
      const result = sh(`${shell} -ec ${shellWord(hookLine(["claude-code", "Stop"]))}`, box.root);
      expect(result).toEqual({ status: 0, stdout: "", stderr: "" });
    }
  },
);

test("a compiled program links itself, and never links the path to itself", () => {
  const module = JSON.stringify(join(project, "adapters/install/executable.ts"));
  put(box.path("link.ts"), `import { linkExecutable } from ${module}; linkExecutable();`);
  expect(sh(`${shellWord(process.execPath)} build --compile link.ts --outfile program`, box.root).status).toBe(0);
  expect(executableState()).toBe("missing");

  expect(sh("./program && ./program && home/.turnbook/bin/turnbook", box.root).status).toBe(0);
  expect(readlinkSync(installedExecutable())).toBe(box.path("program"));
  expect(executableState()).toBe("ok");
  sh("mv program moved", box.root);
  expect(executableState()).toBe("dangling");

  rmSync(installedExecutable());
  copyFileSync(box.path("moved"), installedExecutable());
  expect(sh("home/.turnbook/bin/turnbook", box.root).status).toBe(0);
  expect(lstatSync(installedExecutable()).isFile()).toBe(true);
});

test("from source, the launcher runs main.ts without the repository's bunfig.toml or .env", () => {
  linkExecutable();
  const launcher = readFileSync(installedExecutable(), "utf8");
  put(box.path("probe.ts"), "console.log(process.argv.slice(2), process.env.FROM_DOTENV)");
  put(installedExecutable(), launcher.replace(shellWord(join(project, "main.ts")), "probe.ts"), 0o755);
  put(box.path("bunfig.toml"), 'preload = ["./preload.ts"]');
  put(box.path("preload.ts"), 'console.log("preloaded")');
  put(box.path(".env"), "FROM_DOTENV=1");
  expect(sh(hookLine(["a b"]), box.root).stdout).toBe('[ "hook", "a b" ] undefined\n');
});
