/** Finds what shell commands did to a worktree, by comparing its dirty files with those from before. */
import { dirname, join } from "node:path";
import { filesOfCommits } from "../adapters/git/diff.ts";
import type { Repository } from "../adapters/git/repository.ts";
import { dirtyFiles } from "../adapters/git/status.ts";
import { pendingChanges } from "../adapters/store/changes.ts";
import { rootTurn } from "../adapters/store/sessions.ts";
import {
  type Baseline,
  type DirtyFile,
  findBaseline,
  forgetShells,
  saveBaseline,
  unexaminedShells,
} from "../adapters/store/shells.ts";
import { readSpool } from "../adapters/store/spool.ts";
import { printFile, signatureOf, statOf } from "../adapters/worktree-file.ts";
import { type Print, sizeOnly } from "../machines/print.ts";
import { unheardCommits } from "./commits/watched.ts";
import { recordChange } from "./edits.ts";
import type { Recorder } from "./recorder.ts";
import type { SpoolItem } from "./spooled.ts";

type Run = ReturnType<typeof unexaminedShells>[number];

/** How much of the dirty files a baseline reads. The others are compared with HEAD if a command changes them. */
const BASELINE_BYTES = 512 << 10;

/** How much of the changed files is read. The others are known by their size. */
const CHANGED_BYTES = 32 << 20;

/** What opening a file costs, in bytes of the two allowances above. */
const PER_FILE_BYTES = 8 << 10;

/** With no baseline from before a command, a file must be newer than it by more than a clock tick. */
const TICK_MS = 10;

/**
 * Runs one `git status`, gives each changed file to the command that was running when it changed, and makes the result
 * these roots' baseline. `committed` adds files that a commit has since made clean.
 */
export function examineWorktree(
  recorder: Recorder,
  worktree: Repository,
  roots: number[],
  committed: string[] = [],
): void {
  const { store } = recorder;
  const at = Date.now();
  const paths = filesToExamine(recorder, worktree, committed);
  store.transaction(() => {
    const runs = unexaminedShells(store);
    for (const root of roots) {
      const baseline = findBaseline(store, root, worktree.worktree);
      const files = compare(recorder, worktree, paths, root, baseline, runs);
      const turn = rootTurn(store, { root });
      // A turn that has run no command yet must still take its own baseline, when it runs its first.
      const hasRun = runs.some((run) => run.root === root && run.turn === turn);
      saveBaseline(store, root, worktree.worktree, { turn: hasRun ? turn : baseline?.turn ?? -1, at, files });
      forgetShells(store, root, worktree.worktree, at);
    }
  });
}

/** A commit that waits to be linked has made its files clean too, and a file that a spooled edit names is that edit's. */
function filesToExamine(recorder: Recorder, worktree: Repository, committed: string[]): string[] {
  const isHere = (place: { worktree: string }) => place.worktree === worktree.worktree;
  const spooled = readSpool<SpoolItem>(recorder.paths).flatMap(({ item }) => item ?? []);
  const commits = [...spooled.filter((item) => item.kind === "commit"), ...unheardCommits(recorder)]
    .filter(isHere).map(({ commit }) => commit);
  const edited = spooled.flatMap((item) => item.kind === "hook" ? item.sighting.files.filter(isHere) : []);
  const files = new Set([...dirtyFiles(worktree), ...committed, ...filesOfCommits(worktree, commits)]);
  return [...files.difference(new Set(edited.map(({ path }) => path)))];
}

function compare(
  recorder: Recorder,
  worktree: Repository,
  paths: string[],
  root: number,
  baseline: Baseline | undefined,
  runs: Run[],
): Baseline["files"] {
  const files: Baseline["files"] = new Map();
  const allowance = { baseline: BASELINE_BYTES, changed: CHANGED_BYTES };
  for (const path of paths) {
    const file = join(worktree.root, path);
    const stat = statOf(file);
    const earlier = baseline?.files.get(path);
    const now: DirtyFile = { signature: signatureOf(stat) };
    files.set(path, earlier?.signature === now.signature ? earlier : now);
    if (earlier?.signature === now.signature) continue;

    const run = authorOf(worktree, path, stat?.ctimeMs, root, baseline, runs);
    const cost = (stat?.size ?? 0) + PER_FILE_BYTES;
    if (run?.root === root) {
      const after = (allowance.changed -= cost) >= 0 || !stat ? printFile(file, stat) : sizeOnly(stat.size);
      claim(recorder, run, { worktree: worktree.worktree, path }, earlier?.print ?? null, after, baseline?.at ?? 0);
    } else if (cost <= allowance.baseline) {
      allowance.baseline -= cost;
      now.print = printFile(file, stat);
    }
  }
  return files;
}

/** The command, of any session, that was running when the file changed. `changedAt` is undefined for a deleted file. */
function authorOf(
  { root: top, worktree }: Repository,
  path: string,
  changedAt: number | undefined,
  root: number,
  baseline: Baseline | undefined,
  runs: Run[],
): Run | undefined {
  const isCovered = (run: Run) => run.root === root && run.worktree === worktree && run.turn === baseline?.turn;
  const runningAt = (time: number) =>
    runs.filter((run) => run.root === root || run.worktree === worktree)
      .filter((run) => time >= run.started + (isCovered(run) ? 0 : TICK_MS) && time <= (run.ended ?? Infinity))
      .sort((a, b) => a.background - b.background || b.started - a.started)[0];

  const direct = changedAt === undefined ? undefined : runningAt(changedAt);
  if (direct || !baseline || changedAt !== undefined && changedAt >= baseline.at - TICK_MS) return direct;

  // A deleted file has no time, and one in a renamed folder keeps its old one. The folders above it changed, though.
  const covered = runs.filter(isCovered).sort((a, b) => b.started - a.started);
  if (covered.length === 0) return undefined;
  for (let folder = dirname(path);; folder = dirname(folder)) {
    const time = statOf(join(top, folder))?.ctimeMs;
    const run = time === undefined || folder === "." && changedAt !== undefined ? undefined : runningAt(time);
    if (run) return run;
    if (changedAt === undefined && time !== undefined) return time >= covered.at(-1)!.started ? covered[0] : undefined;
    if (folder === ".") return undefined;
  }
}

function claim(
  recorder: Recorder,
  run: Run,
  place: { worktree: string; path: string },
  dirtyBefore: Print | null,
  after: Print,
  baselineAt: number,
): void {
  const isSame = (print: Print | null) =>
    !!print && (after.size < 0 ? print.size < 0 : after.whole !== 0 && print.whole === after.whole);
  const pending = pendingChanges(recorder.store, place.worktree, place.path);
  // Content that an edit tool wrote, in any session, is that tool's.
  if (isSame(dirtyBefore) || pending.some((change) => isSame(change.after))) return;
  const lastEdit = pending.filter((change) => change.at >= baselineAt || !dirtyBefore).sort((a, b) => b.at - a.at)[0];
  recordChange(recorder, run.session, run.turn, place, { before: lastEdit?.after ?? dirtyBefore, after });
}
