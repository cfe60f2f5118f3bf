/** One round with one URL of a remote: take in what it has, then give it what it lacks. */
import { checkpointRefs, type Tree, writeTrees } from "../../adapters/checkpoints/archive.ts";
import { type Contents, treeOf, withCommits, withoutText } from "../../adapters/checkpoints/contents.ts";
import { type Copy, readCopies } from "../../adapters/checkpoints/copies.ts";
import { Failure } from "../../adapters/failure.ts";
import type { Transfer, Update } from "../../adapters/sharing/transfer.ts";
import { allCheckpoints, type CheckpointRow, findCheckpoint } from "../../adapters/store/checkpoints.ts";
import { linkCommit } from "../../adapters/store/commits.ts";
import { markPruned } from "../../adapters/store/pruning.ts";
import { reconciledCommits, saveReconciled } from "../../adapters/store/sharing.ts";
import { importCopy } from "../checkpoints/import.ts";
import { writeStaleCheckpoints } from "../checkpoints/write.ts";
import { dropText } from "../pruning/checkpoint-text.ts";
import type { Recorder } from "../recorder.ts";
import { markPushedCheckpoints } from "./published.ts";

export interface Exchanged {
  fetched: string[];
  pushed: string[];
  /** Why the remote would not take a checkpoint, such as that someone else's arrived first. */
  refused: Map<string, string>;
  /** The remote's checkpoints that cannot be read. They are left as they are. */
  skipped: string[];
}

/** Runs the round. Without `pushes`, it only takes in. */
export async function exchange(recorder: Recorder, transfer: Transfer, pushes: boolean): Promise<Exchanged> {
  const { store, paths } = recorder;
  const remote = transfer.list();
  const before = checkpointRefs(paths);
  const rows = allCheckpoints(store);
  const reconciled = reconciledCommits(store);
  const differing = new Map([...remote].filter(([id, commit]) => {
    const local = before.get(id);
    // Pruning everywhere what was pruned only here changes nothing in the archive, yet the remote must follow.
    return !local || commit !== local && (reconciled.get(commit) !== local || rows.get(id)?.pruned === "everywhere");
  }));
  transfer.fetch([...new Set(differing.values())]);
  const { valid: theirs, skipped } = readValid(transfer, differing);

  store.transaction(() => takeIn(recorder, transfer, theirs));
  await writeStaleCheckpoints(recorder);
  const local = checkpointRefs(paths);
  const fetched = [...theirs.keys()].filter((id) => local.get(id) !== before.get(id));

  const updates = updatesFor(recorder, transfer, { theirs, remote, local });
  const refused = pushes ? transfer.push(updates) : new Map<string, string>();
  const pushed = pushes ? updates.filter(({ id }) => !refused.has(id)) : [];
  for (const { id, commit } of pushed) remote.set(id, commit);
  const behind = new Set(updates).difference(new Set(pushed));
  for (const { id } of behind) theirs.delete(id);
  store.transaction(() => {
    for (const id of theirs.keys()) {
      if (remote.get(id) !== local.get(id)) saveReconciled(store, remote.get(id)!, local.get(id)!);
    }
  });
  return { fetched, pushed: pushed.map(({ id }) => id), refused, skipped };
}

function readValid(transfer: Transfer, commits: Map<string, string>): { valid: Map<string, Copy>; skipped: string[] } {
  const copies = [...readCopies(transfer, commits)];
  return {
    valid: new Map(copies.flatMap(([id, copy]) => copy instanceof Failure ? [] : [[id, copy]])),
    skipped: copies.flatMap(([, copy]) => copy instanceof Failure ? copy.message : []),
  };
}

/** What this clone recorded itself is never replaced. It only gains commits, or loses its text. */
function takeIn(recorder: Recorder, transfer: Transfer, theirs: Map<string, Copy>): void {
  const { store, paths } = recorder;
  const present = checkpointRefs(paths);
  const adopted = new Map<string, Tree>();
  for (const [id, copy] of theirs) {
    const row = findCheckpoint(store, id);
    const isPruned = copy.metadata.text === "pruned";
    if (!row || row.sealed && (copy.metadata.revision > row.revision || !present.has(id))) {
      const why = row?.pruned || isPruned ? "pruned" : recorder.keepsText ? null : "metadata_only";
      adopted.set(id, treeOf(why ? withoutText(copy, why) : copy));
      importCopy(store, copy);
    } else for (const commit of copy.metadata.commits) linkCommit(store, commit, id);
    if (!isPruned || row?.pruned === "everywhere") continue;
    if (row) dropText(store, id, "everywhere");
    else markPruned(store, id, "everywhere");
  }
  transfer.keep(stage(transfer, adopted));
}

function updatesFor(
  recorder: Recorder,
  transfer: Transfer,
  { theirs, remote, local }: { theirs: Map<string, Copy>; remote: Map<string, string>; local: Map<string, string> },
): Update[] {
  markPushedCheckpoints(recorder);
  const rows = allCheckpoints(recorder.store);
  const commits = new Map([...local].filter(([id]) => {
    const row = rows.get(id);
    return !remote.has(id) && row?.published && !lacksOthersText(recorder, row);
  }));

  const changed = new Map<string, Tree>();
  // Under `metadata_only`, checkpoints from before it was set go out without their text too.
  const toRead = [...local].filter(([id, commit]) =>
    theirs.has(id) ? commit !== remote.get(id) : commits.has(id) && !recorder.keepsText
  );
  for (const [id, ours] of readValid(transfer, new Map(toRead)).valid) {
    const offered = recorder.keepsText ? ours : withoutText(ours, "metadata_only");
    const there = theirs.get(id);
    const wanted = there ? wantedThere(recorder, rows.get(id)!, offered, there) : offered;
    if (wanted === ours) commits.set(id, local.get(id)!);
    else if (wanted !== there) changed.set(id, treeOf(wanted));
  }
  return Array.from(
    new Map([...commits, ...stage(transfer, changed)]),
    ([id, commit]) => ({ id, commit, expected: remote.get(id) }),
  );
}

/** The newer of the two, with the commits of both. Text that was dropped only here is not taken from the others. */
function wantedThere(recorder: Recorder, row: CheckpointRow, ours: Contents, theirs: Contents): Contents {
  const isNewer = ours.metadata.revision > theirs.metadata.revision && row.pruned !== "here" &&
    !lacksOthersText(recorder, row);
  const [newer, older] = isNewer ? [ours, theirs] : [theirs, ours];
  return withCommits(row.pruned === "everywhere" ? withoutText(newer, "pruned") : newer, older.metadata.commits);
}

/** Whether this clone keeps less of a checkpoint than another may have. */
function lacksOthersText({ keepsText }: Recorder, { sealed, pruned }: CheckpointRow): boolean {
  return !!sealed && (pruned ? pruned === "here" : !keepsText);
}

/** Writes the trees in the scratch repository, and gives their commits. */
function stage(transfer: Transfer, trees: Map<string, Tree>): Map<string, string> {
  if (trees.size === 0) return new Map();
  writeTrees(transfer, trees);
  return new Map([...checkpointRefs(transfer)].filter(([id]) => trees.has(id)));
}
