import { Failure } from "../failure.ts";

export interface GitOptions {
  cwd: string;
  input?: string | Uint8Array;
  /**
   * Keep the variables that git sets for its hooks. Only a command about the commit in progress wants them: they would
   * point any other at the wrong repository or at a temporary index.
   */
  inCommit?: boolean;
  env?: Record<string, string>;
  /** Git is ended after this long. */
  timeoutMs?: number;
  /** Git's stderr goes to the user instead of into the result. */
  showsProgress?: boolean;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

const REPOSITORY_VARIABLES = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
];

/** Runs git to its end and gives its exit status and output. It never takes the index lock for a refresh. */
export function tryGit(args: string[], options: GitOptions): GitResult {
  const { cwd, input, inCommit, env: extra, timeoutMs, showsProgress } = options;
  const env = { ...process.env };
  if (!inCommit) { for (const name of REPOSITORY_VARIABLES) delete env[name]; }
  // Loaded on first use: most hooks run no git, and the module costs them a quarter of their time.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = spawnSync("git", ["--no-optional-locks", ...args], {
    cwd,
    input,
    env: { ...env, ...extra },
    maxBuffer: 2 ** 31 - 1,
    timeout: timeoutMs,
    stdio: ["pipe", "pipe", showsProgress ? "inherit" : "pipe"],
  });
  if (result.error && result.status === null) throw new Failure(`cannot run git in ${cwd}: ${result.error.message}`);
  return { status: result.status ?? 1, stdout: result.stdout, stderr: result.stderr?.toString() ?? "" };
}

/** Git's output as bytes. A non-zero exit is a {@link Failure} with git's own message. */
export function gitBytes(args: string[], options: GitOptions): Buffer {
  const { status, stdout, stderr } = tryGit(args, options);
  if (status !== 0) throw new Failure(`git ${args.join(" ").slice(0, 80)} failed: ${stderr.trim()}`);
  return stdout;
}

/** Git's output as text, without the final newline. */
export function git(args: string[], options: GitOptions): string {
  return gitBytes(args, options).toString().replace(/\n$/, "");
}
