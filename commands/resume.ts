import { shellWord } from "../adapters/install/hook-line.ts";
import { resume } from "../recorder/resuming/resume.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { harmless, print, printJson, warn } from "./output/terminal.ts";

/** `resume REV`. Only the command goes to stdout, so that a script can run it. */
export async function run(target: string, { session, json }: JsonOption & { session?: string }): Promise<void> {
  const resumed = await resume(await openForReport(), target, session);
  if (json) return printJson(resumed);
  const { transcript, restored, gaps, command, cwd } = resumed;
  if (restored && gaps.length > 0) warn(`the conversation has holes: this clone lacks the text of ${gaps.join(", ")}`);
  const outcome = restored ? `Restored ${transcript}` : `${transcript} is already there, and was left as it is`;
  process.stderr.write(`${harmless(outcome)}. Continue with:\n`);
  print(harmless(`${cwd === process.cwd() ? "" : `cd ${shellWord(cwd)} && `}${command.map(shellWord).join(" ")}`));
}
