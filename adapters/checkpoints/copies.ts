/** Reads whole checkpoints that anyone may have written. */
import { Failure } from "../failure.ts";
import { git } from "../git/run.ts";
import { type Archive, inArchive, readArchive } from "./archive.ts";
import type { Contents } from "./contents.ts";
import { type CallEntry, parseCalls, parseMetadata, transcriptPath } from "./format.ts";

/** The largest `metadata.json` or `calls.jsonl`, and the largest transcript, in megabytes. */
const MAX_LIST_MB = 32;
const MAX_TRANSCRIPT_MB = 512;

/** How many checkpoints' files are in memory as bytes at once. */
const BATCH = 250;

/** A checkpoint as one commit holds it. */
export interface Copy extends Contents {
  entries: CallEntry[];
}

interface Entry {
  oid: string;
  type: string;
  size: number;
}

/**
 * The checkpoints in these commits, by id, or for each what is wrong with it. Only the files that its metadata names
 * are looked at, so nothing else in a tree is ever read or passed on.
 */
export function readCopies(archive: Archive, commits: Map<string, string>): Map<string, Copy | Failure> {
  const all = [...commits];
  const copies = new Map<string, Copy | Failure>();
  for (let start = 0; start < all.length; start += BATCH) {
    for (const [id, copy] of readBatch(archive, all.slice(start, start + BATCH))) copies.set(id, copy);
  }
  return copies;
}

function readBatch(archive: Archive, commits: [id: string, commit: string][]): Map<string, Copy | Failure> {
  const lists = lookUp(archive, commits.flatMap(([, commit]) => [`${commit}:metadata.json`, `${commit}:calls.jsonl`]));
  const readable = [...new Set([...lists.values()].filter((it) => fits(it, MAX_LIST_MB)).map(({ oid }) => oid))];
  const bytes = new Map(readArchive(archive, readable).map((content, index) => [readable[index]!, content!]));

  const copies = new Map(commits.map(([id, commit]) => [
    id,
    orFailure((): Copy => {
      const file = (path: string) => blobOf(id, path, lists.get(`${commit}:${path}`), MAX_LIST_MB);
      const metadata = parseMetadata(id, bytes.get(file("metadata.json").blob)!.toString());
      const calls = file("calls.jsonl");
      return { metadata, calls, entries: parseCalls(id, bytes.get(calls.blob)!.toString()), transcripts: new Map() };
    }),
  ]));

  const wanted = commits.flatMap(([id, commit]) => {
    const copy = copies.get(id)!;
    if (copy instanceof Failure) return [];
    const paths = copy.metadata.sessions.flatMap((session) => [session, ...session.tasks]).map(transcriptPath);
    return paths.map((path) => ({ id, copy, path, name: `${commit}:${path}` }));
  });
  const transcripts = lookUp(archive, wanted.map(({ name }) => name));
  for (const { id, copy, path, name } of wanted) {
    if (!transcripts.has(name)) continue;
    const blob = orFailure(() => blobOf(id, path, transcripts.get(name), MAX_TRANSCRIPT_MB));
    if (blob instanceof Failure) copies.set(id, blob);
    else copy.transcripts.set(path, blob);
  }
  return copies;
}

/** Those of the named objects that exist. */
function lookUp(archive: Archive, names: string[]): Map<string, Entry> {
  if (names.length === 0) return new Map();
  const lines = git(["cat-file", "--batch-check"], { ...inArchive(archive), input: `${names.join("\n")}\n` });
  return new Map(
    lines.split("\n").flatMap((line, index) => {
      const [, oid, type, size] = line.match(/^([0-9a-f]+) (\w+) (\d+)$/) ?? [];
      return oid ? [[names[index]!, { oid, type: type!, size: Number(size) }] as const] : [];
    }),
  );
}

function fits({ type, size }: Entry, megabytes: number): boolean {
  return type === "blob" && size <= megabytes * 2 ** 20;
}

function blobOf(id: string, path: string, entry: Entry | undefined, megabytes: number): { blob: string } {
  if (entry && fits(entry, megabytes)) return { blob: entry.oid };
  const fault = entry?.type === "blob" ? `is larger than ${megabytes} MB` : "is missing";
  throw new Failure(`checkpoint ${id} is damaged: ${path} ${fault}`);
}

function orFailure<T>(read: () => T): T | Failure {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
