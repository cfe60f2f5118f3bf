import { tryGit } from "../../adapters/git/run.ts";
import { print } from "./terminal.ts";

/** The shell's status for a program that it cannot find. */
const NOT_FOUND = 127;

/** Prints through the pager that git would use when stdout is a terminal, and directly otherwise. */
export function page(lines: string[]): void {
  const pager = process.stdout.isTTY && tryGit(["var", "GIT_PAGER"], { cwd: process.cwd() }).stdout.toString().trim();
  if (!pager || pager === "cat") return print(lines);
  // Ctrl-C is the pager's to handle. If it ended this process, the shell would share the terminal with the pager.
  process.on("SIGINT", () => {});
  const { status } = process.getBuiltinModule("node:child_process").spawnSync("sh", ["-c", pager], {
    input: `${lines.join("\n")}\n`,
    stdio: ["pipe", "inherit", "inherit"],
    env: { LESS: "FRX", LV: "-c", ...process.env },
  });
  if (status === NOT_FOUND) print(lines);
}
