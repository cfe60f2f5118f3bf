import { accessSync, constants, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { unlessMissing } from "../failure.ts";
import { realPath } from "../git/repository.ts";
import { writeAtomically } from "../text-file.ts";
import { installedExecutable } from "../user-folders.ts";
import { shellWord } from "./hook-line.ts";

/** Makes the path that hooks call lead to this program: a symlink to the binary, or a launcher when run from source. */
export function linkExecutable(): void {
  const link = installedExecutable();
  const command = ownCommand();
  if (command.length > 1) {
    return writeAtomically(link, `#!/bin/sh\nexec ${command.map(shellWord).join(" ")} "$@"\n`, 0o755);
  }

  const binary = realPath(process.execPath);
  if (realPath(link) === binary) return;
  const draft = `${link}.${process.pid}.tmp`;
  mkdirSync(dirname(link), { recursive: true });
  rmSync(draft, { force: true });
  symlinkSync(binary, draft);
  renameSync(draft, link);
}

/** Whether hooks can start Turnbook. `dangling`: something is at the path, but it leads to nothing that runs. */
export function executableState(): "ok" | "missing" | "dangling" {
  const link = installedExecutable();
  if (!unlessMissing(() => lstatSync(link))) return "missing";
  try {
    accessSync(link, constants.X_OK);
    return "ok";
  } catch {
    return "dangling";
  }
}

/** The command that starts this program again: the compiled binary alone, or the runtime with `main.ts`. */
export function ownCommand(): string[] {
  // A compiled Bun program's modules are in this virtual folder.
  if (import.meta.url.includes("/$bunfs/")) return [process.execPath];
  const main = import.meta.filename!.replace(/adapters\/install\/[^/]+$/, "main.ts");
  // Unless told not to, Bun loads the configuration of the repository that it starts in. Deno takes the script's.
  const flags = process.versions.deno ? ["run", "--quiet", "--allow-all"] : ["--no-env-file", "--config=/dev/null"];
  return [process.execPath, ...flags, main];
}
