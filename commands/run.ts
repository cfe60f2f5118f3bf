import { CommanderError } from "commander";
import { codeOf, Failure, messageOf } from "../adapters/failure.ts";
import { inspectAsCommand } from "./options.ts";
import { warn } from "./output/terminal.ts";
import { createProgram } from "./program.ts";

/** Runs a command, and sets the exit code: 0 done, 1 failed, 2 wrong usage. */
export async function run(args: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 1));
  try {
    await createProgram().parseAsync(inspectAsCommand(args), { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    warn(messageOf(error));
    process.exitCode = error instanceof Failure ? error.exitCode : 1;
  }
}
