/** Finds the sessions' changes that a commit holds. */
import { join } from "node:path";
import type { DiffEntry } from "../../adapters/git/diff.ts";
import { readObjects } from "../../adapters/git/objects.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import type { StoredChange } from "../../adapters/store/changes.ts";
import { contentOf, printFile, statOf } from "../../adapters/worktree-file.ts";
import { hasNearlyAll } from "../../machines/carried.ts";
import { type Change, type Difference, holds } from "../../machines/change.ts";
import { ABSENT, type Print, printOf, sameContent, stemsOf } from "../../machines/print.ts";

export interface HeldChange<C = StoredChange> {
  change: C;
  /** The file before the commit. */
  base: Print;
  /** Its path in the commit, which a rename may have changed. */
  path: string;
  /** Part of it is still uncommitted. */
  remains: boolean;
}

/** Past this many pairs of a missing file and an added one, no moves are looked for. */
const MAX_MOVE_PAIRS = 2500;

/** The changes that the diff holds at least part of, and that `also` accepts. It reads only the blobs that it must compare. */
export function heldChanges<C extends StoredChange>(
  repository: Repository,
  diff: DiffEntry[],
  changes: C[],
  also: (change: C, difference: Difference) => boolean = () => true,
): HeldChange<C>[] {
  const byPath = Map.groupBy(changes, ({ path }) => path);
  const relevant = diff.filter(({ path, oldPath }) => byPath.has(path) || byPath.has(oldPath));
  const blobs = blobsOf(repository, relevant);

  return relevant.flatMap(({ path, oldPath, oldBlob, newBlob }) => {
    const file = join(repository.root, path);
    const before = oldBlob ? blobs.get(oldBlob) ?? null : null;
    const stored = newBlob ? blobs.get(newBlob) ?? null : null;
    // Git LFS stores a pointer, which stands for the file in the working tree.
    const isPointer = stored?.toString("utf8", 0, 27) === "version https://git-lfs.git";
    const result = isPointer ? contentOf(file) : stored;
    const whole = differenceOf(before, result, isPointer ? printFile(file) : undefined);
    const now = printFile(file);

    const held = (change: C, difference: Difference, at: string): HeldChange<C>[] => {
      // A command that made a clean file dirty and left its content alone changed its mode.
      const isMode = path === oldPath && oldBlob === newBlob && !change.before &&
        sameContent(change.after, whole.result);
      if (!isMode && !holds(change, difference) || !also(change, difference)) return [];
      const rest = { base: whole.result, result: now };
      const remains = at === path && !sameContent(whole.result, now) &&
        holds({ ...change, before: change.before ?? whole.base }, rest);
      return [{ change, base: difference.base, path: at, remains }];
    };
    if (path === oldPath) return byPath.get(path)!.flatMap((change) => held(change, whole, path));
    return [
      ...(byPath.get(path) ?? []).flatMap((change) => held(change, { base: ABSENT, result: whole.result }, path)),
      ...(byPath.get(oldPath) ?? []).flatMap((change) =>
        change.after.size < 0 ? held(change, { base: whole.base, result: ABSENT }, oldPath) : held(change, whole, path)
      ),
    ];
  });
}

/** The new files that the diff adds under another name. Git cannot see that they moved, since it never had them. */
export function movedChanges(repository: Repository, diff: DiffEntry[], changes: StoredChange[]): HeldChange[] {
  const paths = new Set(diff.flatMap(({ path, oldPath }) => [path, oldPath]));
  const missing = changes.filter(({ path, before, after }) =>
    (!before || before.size < 0) && after.size > 0 && !paths.has(path) && !statOf(join(repository.root, path))
  );
  const added = diff.filter(({ oldBlob }) => oldBlob === null);
  if (missing.length * added.length > MAX_MOVE_PAIRS) return [];
  const pairs = missing.flatMap((change) => added.map(({ path }) => ({ ...change, path })));
  return heldChanges(repository, added, pairs, hasNearlyAll);
}

/** A diff without the files that these changes wrote from the committed version: they have nothing of an earlier attempt. */
export function withoutFreshWork(repository: Repository, diff: DiffEntry[], changes: StoredChange[]): DiffEntry[] {
  const fresh = heldChanges(repository, diff, changes, ({ before }, { base }) => !!before && sameContent(before, base));
  const paths = new Set(fresh.map(({ path }) => path));
  return diff.filter(({ path }) => !paths.has(path));
}

/** Each file of a diff as a change from its old version to its new one. */
export function committedVersions(repository: Repository, diff: DiffEntry[]): (Change & { path: string })[] {
  const blobs = blobsOf(repository, diff);
  return diff.map(({ path, oldBlob, newBlob }) => {
    const { base, result } = differenceOf(blobs.get(oldBlob ?? "") ?? null, blobs.get(newBlob ?? "") ?? null);
    return { path, before: base, after: result };
  });
}

function blobsOf({ root }: Repository, diff: DiffEntry[]): Map<string, Buffer | null> {
  const ids = [...new Set(diff.flatMap(({ oldBlob, newBlob }) => [oldBlob ?? [], newBlob ?? []].flat()))];
  return new Map(readObjects(ids, { cwd: root }).map((blob, index) => [ids[index]!, blob]));
}

function differenceOf(base: Uint8Array | null, result: Uint8Array | null, resultPrint?: Print): Difference {
  const print = (content: Uint8Array | null) => content ? printOf(content) : ABSENT;
  const stems = (content: Uint8Array | null) => content ? stemsOf(content) : [];
  return {
    base: print(base),
    result: resultPrint ?? print(result),
    stems: () => ({ base: stems(base), result: stems(result) }),
  };
}
