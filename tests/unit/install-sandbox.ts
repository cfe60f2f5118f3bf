import { afterEach, beforeEach } from "bun:test";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Gives each test of the calling file a scratch folder, with HOME and git's configuration inside it. */
export function useSandbox() {
  const box = { root: "", path: (...parts: string[]) => join(box.root, ...parts) };
  let saved;
  beforeEach(() => {
    saved = { ...process.env };
    box.root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "turnbook install é-")));
    for (const name of Object.keys(saved)) if (/^(GIT_|XDG_|HUSKY|LEFTHOOK|CI$)/.test(name)) delete process.env[name];
    Object.assign(process.env, { HOME: box.path("home"), GIT_CONFIG_NOSYSTEM: "1" });
    put(box.path("home/.gitconfig"), "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
  });
  afterEach(() => {
    delete process.env.GIT_CONFIG_NOSYSTEM;
    Object.assign(process.env, saved);
    fs.rmSync(box.root, { recursive: true });
  });
  return box;
}

/** Writes a file and the folders above it. */
export function put(file: string, content: string | Uint8Array, mode = 0o644) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  fs.chmodSync(file, mode);
}

/** Runs a shell line to its end. */
export function sh(line: string, cwd: string, input = "") {
  const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd, input, env: process.env, encoding: "utf8" });
  return { status, stdout, stderr };
}

/** Everything under a folder: each file's mode and bytes, each link's target. */
export function snapshot(folder: string) {
  return Object.fromEntries(
    fs.readdirSync(folder).map((name) => {
      const path = join(folder, name);
      const stat = fs.lstatSync(path);
      if (stat.isSymbolicLink()) return [name, `-> ${fs.readlinkSync(path)}`];
      return [
        name,
        stat.isDirectory() ? snapshot(path) : `${stat.mode.toString(8)} ${fs.readFileSync(path, "latin1")}`,
      ];
    }),
  );
}
