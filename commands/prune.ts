import { now } from "../adapters/clock.ts";
import { Failure, messageOf } from "../adapters/failure.ts";
import { prune, type Pruned, type Selection } from "../recorder/pruning/prune.ts";
import { openRecords, requireRecorder } from "../recorder/records.ts";
import { sync } from "../recorder/sharing/sync.ts";
import type { JsonOption } from "./options.ts";
import { plural } from "./output/figures.ts";
import { oneLine, print, printJson, warn } from "./output/terminal.ts";
import { currentManner, requireRemote, waitForOthers } from "./upkeep.ts";

interface Options extends JsonOption {
  olderThan?: string;
  checkpoints?: boolean;
  remote?: boolean;
  dryRun?: boolean;
}

const HOURS = { h: 1, d: 24, w: 24 * 7, y: 24 * 365 };

/** `prune CHECKPOINT` and `prune --older-than AGE` */
export async function run(target: string | undefined, options: Options): Promise<void> {
  const selection = selectionOf(target, options);
  const dryRun = !!options.dryRun;
  const records = await openRecords();
  const recorder = requireRecorder(records);
  // What is pending is known only to a store that has caught up.
  if (records.problem) throw new Failure(records.problem);
  const remote = options.remote ? requireRemote(records.paths) : null;

  using _lock = waitForOthers(records.paths);
  const pruned = await prune(records, selection, { dryRun, everywhere: remote !== null });
  if (remote && !dryRun) {
    const { skipped } = await sync(recorder, remote, currentManner()).catch((error) => {
      throw new Failure(`pruned here, but ${messageOf(error)}; the next \`turnbook sync\` prunes there`);
    });
    skipped.forEach((problem) => warn(`skipped: ${problem}`));
  }
  if (options.json) printJson({ dry_run: dryRun, remote, ...pruned });
  else print(describe(pruned, dryRun, remote));
}

function selectionOf(target: string | undefined, { olderThan, checkpoints = false, remote }: Options): Selection {
  if (target !== undefined && olderThan === undefined && !checkpoints) return { target };
  if (target !== undefined || olderThan === undefined) {
    throw new Failure("say what to prune: either a checkpoint, or an age such as --older-than 90d", 2);
  }
  const [, number, unit] = olderThan.match(/^(\d+)([hdwy])$/) ?? [];
  if (!unit) throw new Failure(`--older-than must be a number with h, d, w or y, such as 90d, got "${olderThan}"`, 2);
  if (remote && !checkpoints) throw new Failure("a remote has only checkpoints; add --checkpoints to prune there", 2);
  return { before: now() - Number(number) * HOURS[unit as keyof typeof HOURS] * 3_600_000, checkpoints };
}

function describe(pruned: Pruned, dryRun: boolean, remote: string | null): string[] {
  const { sessions, checkpoints, kept_sessions, same_prompts_in } = pruned;
  const section = (ids: string[], heading: string) =>
    ids.length === 0 ? [] : [`${heading}:`, ...ids.map((id) => `  ${oneLine(id)}`)];
  const place = remote ? `here and on ${oneLine(remote)}` : "in this clone";
  return [
    ...sessions.length + checkpoints.length === 0 ? ["Nothing to prune."] : [],
    ...section(sessions, `${dryRun ? "Would remove" : "Removed"} ${plural(sessions.length, "session")}`),
    ...section(
      checkpoints,
      `${dryRun ? "Would drop" : "Dropped"} the text of ${plural(checkpoints.length, "checkpoint")} ${place}`,
    ),
    ...section(same_prompts_in, "These checkpoints keep a copy of the same prompts"),
    ...section(kept_sessions, "Kept, because pending work or a newer session's checkpoint needs them"),
  ];
}
