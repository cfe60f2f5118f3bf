/** A scratch repository and HOME, and the compiled binary run inside them. */
import { afterAll } from "bun:test";
import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const BINARY = process.env.TURNBOOK_BINARY ?? resolve(import.meta.dirname, "../../dist/turnbook");

const folders = [];

afterAll(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export class Sandbox {
  /** `agents` are enabled; `init` adds arguments to `git init`; `unborn` skips the first commit. */
  constructor({ agents = ["claude-code"], init = [], unborn = false } = {}) {
    this.base = realpathSync(mkdtempSync(join(tmpdir(), "turnbook-test-")));
    folders.push(this.base);
    this.home = join(this.base, "home");
    this.repo = join(this.base, "repo");
    this.env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: "1", TZ: "UTC" };
    mkdirSync(this.repo);
    this.write(
      join(this.home, ".gitconfig"),
      "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n",
    );
    this.git(["init", "-q", ...init]);
    if (agents.length > 0) this.turnbook(["enable", ...agents.flatMap((agent) => ["--agent", agent])]);
    if (unborn) return;
    this.write("README.md", "A project.\n");
    this.commit("Start");
  }

  /** Runs a program. Options: `cwd`, `env` (added), `input`. */
  run(program, args, { cwd = this.repo, env = {}, input = "" } = {}) {
    return spawnSync(program, args, { cwd, env: { ...this.env, ...env }, input, encoding: "utf8", maxBuffer: 1 << 30 });
  }

  /** Like `run`, without waiting. `done` resolves to `{ status, stdout, stderr }`. */
  start(program, args, { cwd = this.repo, env = {}, input = "" } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (data) => output[name] += data);
    child.stdin.on("error", () => {}).end(input);
    return { child, done: new Promise((done) => child.on("close", (status) => done({ status, ...output }))) };
  }

  /** The output of a program that must succeed. */
  must(program, args, options) {
    const { status, stdout, stderr } = this.run(program, args, options);
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${status}: ${stderr}${stdout}`);
    return stdout.replace(/\n$/, "");
  }

  git(args, options) {
    return this.must("git", args, options);
  }

  turnbook(args, options) {
    return this.must(BINARY, args, options);
  }

  json(args, options) {
    return JSON.parse(this.turnbook([...args, "--json"], options));
  }

  /** Fires a hook, which must exit 0 with nothing on stderr, and gives its stdout. */
  hook(agent, event, payload, options) {
    const input = typeof payload === "string" ? payload : JSON.stringify(payload);
    const { status, stdout, stderr } = this.run(BINARY, ["hook", agent, event], { ...options, input });
    if (status !== 0 || stderr) throw new Error(`hook ${agent} ${event} exited with ${status}: ${stderr}`);
    return stdout;
  }

  /** Commits everything and gives the commit's id. */
  commit(message, options) {
    this.git(["add", "-A"], options);
    this.git(["commit", "-q", "--allow-empty", "-m", message], options);
    return this.git(["rev-parse", "HEAD"], options);
  }

  write(path, content) {
    mkdirSync(dirname(resolve(this.repo, path)), { recursive: true });
    writeFileSync(resolve(this.repo, path), content);
  }

  /** Appends rows to a JSONL file. */
  append(path, ...rows) {
    mkdirSync(dirname(resolve(this.repo, path)), { recursive: true });
    appendFileSync(resolve(this.repo, path), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }

  read(path) {
    return readFileSync(resolve(this.repo, path), "utf8");
  }

  sessions(options) {
    return this.json(["sessions"], options).sessions;
  }

  /** The checkpoints of a commit. */
  explain(revision = "HEAD", options) {
    return this.json(["explain", revision], options).checkpoints;
  }

  /** The faults that hooks logged, as `source: message`. */
  faults() {
    return this.json(["status"]).faults.map(({ source, message }) => `${source}: ${message}`);
  }

  /** Runs git in the repository of checkpoints. */
  archive(args) {
    return this.git(["--git-dir", join(this.repo, ".git/turnbook.git"), ...args]);
  }

  /** A file of a checkpoint's tree. */
  checkpointFile(id, path) {
    return this.archive(["show", `refs/turnbook/checkpoints/${id.slice(-2)}/${id}:${path}`]);
  }
}
