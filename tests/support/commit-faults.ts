/** Gets between a commit and its last hook. */
import { expect } from "bun:test";
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const hookFile = (sandbox, name) => join(sandbox.repo, ".git/hooks", name);

/** Commits, and runs `work` when the commit exists and `post-commit` has not started. */
export async function commitPausing(sandbox, work) {
  const paused = join(sandbox.base, "paused");
  const wait = `: > '${paused}'; while [ -e '${paused}' ]; do sleep 0.02; done`;
  const hook = hookFile(sandbox, "reference-transaction");
  writeFileSync(hook, `#!/bin/sh\n[ "$1" = committed ] || exit 0\nrm "$0"\n${wait}\n`, { mode: 0o755 });
  sandbox.git(["add", "-A"]);
  const { done } = sandbox.start("git", ["commit", "-q", "-m", "Add a"]);
  while (!existsSync(paused)) await Bun.sleep(20);
  try {
    work();
  } finally {
    rmSync(paused);
  }
  expect((await done).status).toBe(0);
}

/** Keeps `post-commit` from running, and gives the function that lets it again. */
export function loseLastHook(sandbox) {
  const hook = hookFile(sandbox, "post-commit");
  chmodSync(hook, 0o644);
  return () => chmodSync(hook, 0o755);
}
