/** The bare repository of checkpoints. It is apart from the user's, so that no push, log or prune of theirs meets it. */
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readObjects } from "../git/objects.ts";
import { git, type GitOptions } from "../git/run.ts";
import type { StorePaths } from "../store/paths.ts";
import {
  type CallEntry,
  CHECKPOINT_ID,
  type Metadata,
  parseCalls,
  parseMetadata,
  REF_FOLDER,
  refOf,
} from "./format.ts";

export interface Checkpoint {
  metadata: Metadata;
  calls: CallEntry[];
}

/** A bare repository of checkpoints: the archive itself, or the one that a sync works in. */
export type Archive = Pick<StorePaths, "checkpoints">;

/** New content, as text or as pieces of bytes, or the id of a blob that is already there. */
export type TreeFile = { content: string | Uint8Array[] } | { blob: string };

/** A tree's files by path. */
export type Tree = Map<string, TreeFile>;

/** How to run git in the archive. */
export function inArchive({ checkpoints }: Archive): GitOptions {
  return { cwd: checkpoints, env: { GIT_DIR: checkpoints } };
}

export function hasArchive({ checkpoints }: Archive): boolean {
  return existsSync(join(checkpoints, "HEAD"));
}

/** Creates the archive unless it exists, with the repository's own hash so that it can use the same remotes. */
export function createArchive(paths: Archive, root: string): void {
  if (hasArchive(paths)) return;
  const format = git(["rev-parse", "--show-object-format"], { cwd: root });
  git(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`, paths.checkpoints], { cwd: root });
  chmodSync(paths.checkpoints, 0o700);
  // The user's global hooks are for their own repositories.
  git(["config", "core.hooksPath", "/dev/null"], inArchive(paths));
}

/** Writes each tree as its checkpoint's ref, in one run of git. Gives the blob id of every new file. */
export function writeTrees(paths: Archive, trees: Map<string, Tree>): Map<string, Map<string, string>> {
  const stream: (string | Uint8Array)[] = [];
  const marked: [id: string, path: string][] = [];
  for (const [id, tree] of trees) {
    const entries = Array.from(tree, ([path, file]) => {
      if ("blob" in file) return `M 100644 ${file.blob} ${path}\n`;
      const mark = marked.push([id, path]);
      const pieces = typeof file.content === "string" ? [Buffer.from(file.content)] : file.content;
      stream.push(`blob\nmark :${mark}\ndata ${pieces.reduce((sum, { length }) => sum + length, 0)}\n`);
      for (const piece of pieces) stream.push(piece);
      stream.push(`\nget-mark :${mark}\n`);
      return `M 100644 :${mark} ${path}\n`;
    });
    // Without a parent, so that text which is dropped from a checkpoint is not kept alive by its past.
    // Without a date, so that the same files make the same commit in every clone.
    const committer = "committer Turnbook <turnbook@localhost> 0 +0000";
    stream.push(`commit ${refOf(id)}\n${committer}\ndata <<END\nCheckpoint ${id}\nEND\n${entries.join("")}\n`);
  }
  const input = Buffer.concat(
    [...stream, "done\n"].map((piece) => typeof piece === "string" ? Buffer.from(piece) : piece),
  );
  const blobs = importStream(paths, input, [...trees.keys()]).split("\n");
  const written = new Map(Array.from(trees.keys(), (id) => [id, new Map<string, string>()]));
  marked.forEach(([id, path], index) => written.get(id)!.set(path, blobs[index]!));
  return written;
}

/** A small write ends as loose objects, so its passing pack is neither compressed nor synced. A large one keeps its pack. */
const SMALL_COUNT = 10;
const SMALL_BYTES = 1 << 20;
const UNPACKED = ["fastimport.unpackLimit=1000000", "pack.compression=0", "core.fsync=-pack,-pack-metadata"];
const PACKED = ["fastimport.unpackLimit=0", "pack.compression=1"];

/** Turnbook's writers take turns, so a ref that stays locked was left so by a git that was killed. */
function importStream(paths: Archive, input: Buffer, ids: string[]): string {
  // Each file would be stored as a delta of the unrelated one before it, and that search is most of the time.
  const command = ["fast-import", "--quiet", "--force", "--done", "--depth=0"];
  const settings = ids.length <= SMALL_COUNT && input.length < SMALL_BYTES ? UNPACKED : PACKED;
  const run = () =>
    git([...settings.flatMap((setting) => ["-c", setting]), ...command], { ...inArchive(paths), input });
  try {
    return run();
  } catch (error) {
    const locks = ids.map((id) => join(paths.checkpoints, `${refOf(id)}.lock`)).filter((lock) => existsSync(lock));
    if (locks.length === 0) throw error;
    for (const lock of locks) rmSync(lock, { force: true });
    return run();
  }
}

/** Objects of the archive, by id or as `<ref>:<path>`. */
export function readArchive(paths: Archive, names: string[]): (Buffer | null)[] {
  return hasArchive(paths) ? readObjects(names, inArchive(paths)) : names.map(() => null);
}

/** The checkpoints with these ids, in one run of git. Those that the archive lacks are left out. */
export function readCheckpoints(paths: Archive, ids: string[]): Map<string, Checkpoint> {
  const files = readArchive(paths, ids.flatMap((id) => [`${refOf(id)}:metadata.json`, `${refOf(id)}:calls.jsonl`]));
  const found = new Map<string, Checkpoint>();
  ids.forEach((id, index) => {
    const [metadata, calls] = [files[2 * index], files[2 * index + 1]];
    if (metadata) {
      found.set(id, {
        metadata: parseMetadata(id, metadata.toString()),
        calls: parseCalls(id, calls?.toString() ?? ""),
      });
    }
  });
  return found;
}

/** Like {@link readCheckpoints}, without their calls. */
export function readMetadata(paths: Archive, ids: string[]): Map<string, Metadata> {
  const files = readArchive(paths, ids.map((id) => `${refOf(id)}:metadata.json`));
  return new Map(ids.flatMap((id, index) => files[index] ? [[id, parseMetadata(id, files[index].toString())]] : []));
}

/** The ids of all checkpoints in the archive, oldest first. */
export function listCheckpoints(paths: Archive): string[] {
  return [...checkpointRefs(paths).keys()].sort();
}

/** The commit of every checkpoint in the archive, by id. */
export function checkpointRefs(paths: Archive): Map<string, string> {
  if (!hasArchive(paths)) return new Map();
  return parseRefs(git(["for-each-ref", "--format=%(objectname)%09%(refname)", REF_FOLDER], inArchive(paths)));
}

/** The checkpoints' commits in a listing such as `git ls-remote` prints. Other refs are passed over. */
export function parseRefs(listing: string): Map<string, string> {
  const refs = new Map<string, string>();
  for (const [, commit, ref] of listing.matchAll(/^([0-9a-f]{40,64})\t(.+)$/gm)) {
    const id = ref!.slice(-26);
    if (CHECKPOINT_ID.test(id) && ref === refOf(id)) refs.set(id, commit!);
  }
  return refs;
}

/** Packs the archive if git finds that it has gathered too many loose objects or packs. */
export function tidyArchive(paths: Archive): void {
  git(["-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"], inArchive(paths));
}

/** Deletes every object that no checkpoint holds any more. Nothing may write to the archive meanwhile. */
export function purgeArchive(paths: Archive): void {
  git(["reflog", "expire", "--expire=now", "--all"], inArchive(paths));
  git(["repack", "-a", "-d", "-q", "--no-write-bitmap-index"], inArchive(paths));
  git(["prune", "--expire=now"], inArchive(paths));
}
