import { createInterface } from "node:readline/promises";
import { Failure } from "../adapters/failure.ts";
import { chooseRemote, chosenRemote } from "../adapters/sharing/choice.ts";
import { type Endpoint, endpointsOf, shownUrl } from "../adapters/sharing/endpoints.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";
import { installHooksInGit } from "../recorder/installation/enable.ts";
import type { Recorder } from "../recorder/recorder.ts";
import { currentRepository, requireRecorder } from "../recorder/records.ts";
import { openForSync, preview, sync, type Synced } from "../recorder/sharing/sync.ts";
import type { JsonOption } from "./options.ts";
import { count, plural } from "./output/figures.ts";
import { oneLine, print, printJson, warn } from "./output/terminal.ts";
import { currentManner, requireRemote, waitForOthers } from "./upkeep.ts";

/** `sync [--remote NAME | --off]` */
export async function run(
  { remote: named, off, json }: JsonOption & { remote?: string; off?: boolean },
): Promise<void> {
  const repository = currentRepository();
  const paths = storePaths(repository.commonDir);
  if (off) {
    chooseRemote(paths, null);
    return json ? printJson({ remote: null }) : print("Checkpoints stay on this machine from now on.");
  }
  const remote = named ?? requireRemote(paths);
  const endpoints = endpointsOf(repository, remote);
  const records = await openForSync(repository);
  const recorder = requireRecorder(records);
  if (records.problem) warn(records.problem);
  if (remote !== chosenRemote(paths)) {
    process.stderr.write(`${notice(recorder, remote, endpoints).join("\n")}\n`);
    if (!await consents()) throw new Failure("nothing was shared");
    chooseRemote(paths, remote);
    if (isEnabled(paths)) installHooksInGit(repository).forEach((problem) => warn(problem));
  }

  using _lock = waitForOthers(paths);
  const synced = await sync(recorder, remote, currentManner());
  synced.skipped.forEach((problem) => warn(`skipped: ${problem}`));
  if (json) printJson(synced);
  else print(describe(synced));
}

function notice(recorder: Recorder, remote: string, endpoints: Endpoint[]): string[] {
  const urls = endpoints.filter(({ takesPushes }) => takesPushes).map(({ url }) => oneLine(shownUrl(url)));
  return [
    `Everyone who can read ${oneLine(remote)} (${urls.join(", ")}) will be able to read your checkpoints:`,
    ...recorder.keepsText ? ["  - prompts and transcripts, with the files and command output that agents saw"] : [],
    "  - session ids, branch and file names, models, tokens and cost",
    "Secrets are redacted first, but no redaction finds them all.",
    `Only checkpoints of pushed commits go out: ${count(preview(recorder).ready.length)} now, and more ${
      isEnabled(recorder.paths) ? "after each `git push`" : "with each `turnbook sync`"
    }.`,
    "`turnbook sync --off` stops that.",
  ];
}

/** Without a terminal, naming the remote is the consent. */
async function consents(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  process.stderr.write("Share them? [y/N] ");
  for await (const answer of terminal) {
    terminal.close();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}

function describe({ remote, fetched, pushed, waiting }: Synced): string[] {
  return [
    fetched.length + pushed.length === 0
      ? `Up to date with ${oneLine(remote)}.`
      : `Fetched ${plural(fetched.length, "checkpoint")} from ${oneLine(remote)} and pushed ${count(pushed.length)}.`,
    ...waiting.length > 0 ? [`Kept back ${plural(waiting.length, "checkpoint")} of commits that are not pushed.`] : [],
  ];
}
