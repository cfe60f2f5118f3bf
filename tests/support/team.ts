/** Bare remotes, teammates' clones, and ways to look into every byte that they hold. */
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "./sandbox.ts";

export const refOf = (id) => `refs/turnbook/checkpoints/${id.slice(-2)}/${id}`;

/** A new bare repository, added to the sandbox as a remote. Gives its path. */
export function addRemote(box, name = "origin", init = []) {
  const path = join(box.base, `${name}.git`);
  box.git(["init", "-q", "--bare", ...init, path]);
  box.git(["remote", "add", name, path]);
  return path;
}

/** A clone with a HOME of its own. */
export function cloneOf(remote, { agents = [] } = {}) {
  const box = new Sandbox({ agents: [], unborn: true });
  rmSync(join(box.repo, ".git"), { recursive: true });
  box.git(["clone", "-q", remote, "."]);
  if (agents.length > 0) box.turnbook(["enable", ...agents.flatMap((agent) => ["--agent", agent])]);
  return box;
}

/** Pushes without starting a sync, so that a test decides when one runs. */
export function pushQuietly(box, ...args) {
  box.git(["push", "-q", "--no-verify", ...args.length > 0 ? args : ["origin", "HEAD"]]);
}

/** The ids of the checkpoints that a bare repository has. */
export function checkpointsAt(box, gitDir) {
  const refs = box.git(["--git-dir", gitDir, "for-each-ref", "--format=%(refname:lstrip=-1)", "refs/turnbook"]);
  return refs.split("\n").filter(Boolean).sort();
}

/** A checkpoint's metadata in a bare repository. */
export function metadataAt(box, gitDir, id) {
  return JSON.parse(box.git(["--git-dir", gitDir, "show", `${refOf(id)}:metadata.json`]));
}

/** Puts any files under a ref of a bare repository, as another program could. */
export function plant(box, gitDir, ref, files) {
  const entries = Object.entries(files).map(([path, content]) =>
    `M 100644 inline ${path}\ndata ${Buffer.byteLength(content)}\n${content}\n`
  );
  const input = `commit ${ref}\ncommitter Test <test@example.com> 1 +0000\ndata 0\n${entries.join("")}\n`;
  box.git(["--git-dir", gitDir, "fast-import", "--quiet", "--force"], { input });
}

/** Every object of a repository, reachable or not. */
export function everyObject(box, gitDir) {
  return box.git(["--git-dir", gitDir, "cat-file", "--batch-all-objects", "--batch"]);
}

/** All that Turnbook keeps of a clone: its objects, and the bytes of the store, spool and logs. */
export function everythingKept(box) {
  const files = readdirSync(join(box.repo, ".git/turnbook"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile()).map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  return [everyObject(box, join(box.repo, ".git/turnbook.git")), ...files].join("\n");
}

/** Waits until the syncs that pushes left behind in this sandbox have ended. */
export async function backgroundSyncs(box) {
  const isRunning = () =>
    readdirSync("/proc").filter((name) => /^\d+$/.test(name)).some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("sync-after-push") &&
          readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${box.home}\0`);
      } catch {
        return false;
      }
    });
  while (isRunning()) await sleep(50);
}
