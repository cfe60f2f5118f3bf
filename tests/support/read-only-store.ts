import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "./sandbox.ts";

/** Gives `work` a function that runs Turnbook as a user who cannot write the store's folder. */
export function whileReadOnly(sandbox, work) {
  const binary = join(sandbox.base, "turnbook");
  copyFileSync(BINARY, binary);
  // File modes do not bind root, so root plays another user.
  const isRoot = process.getuid() === 0;
  const [program, ...asUser] = isRoot
    ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", binary]
    : [binary];
  const setOwner = (owner) => isRoot && sandbox.must("chown", ["-R", owner, sandbox.base]);
  const setMode = (mode) => sandbox.must("chmod", ["-R", mode, join(sandbox.repo, ".git/turnbook")]);
  setOwner("65534:65534");
  setMode("a-w");
  work((args, input) => sandbox.run(program, [...asUser, ...args], { input }));
  setMode("u+w");
  setOwner("0:0");
}
