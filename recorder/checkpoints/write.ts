/** Writes checkpoints from the store into the archive, redacted. */
import { createArchive, readArchive, type Tree, writeTrees } from "../../adapters/checkpoints/archive.ts";
import { type Metadata, transcriptPath } from "../../adapters/checkpoints/format.ts";
import { Failure, messageOf } from "../../adapters/failure.ts";
import { createRedactor } from "../../adapters/redaction/redactor.ts";
import {
  addPart,
  type CheckpointRow,
  findCheckpoint,
  markWritten,
  saveTranscriptBlob,
  staleCheckpoints,
} from "../../adapters/store/checkpoints.ts";
import { deleteTexts, textsOf } from "../../adapters/store/transcripts.ts";
import { priceCalls } from "../pricing.ts";
import type { Recorder } from "../recorder.ts";
import { describeCheckpoint, type Description } from "./describe.ts";

/** How many checkpoints one run of git writes, which bounds both memory and the time that the store is locked. */
const BATCH = 100;

interface Draft extends Description {
  row: CheckpointRow;
  /** The description before redaction, to tell whether the store has moved on since. */
  original: string;
  /** The new lines by session, redacted, and the rows that they came from. */
  newText: Map<number, string>;
  textIds: number[];
}

/** Writes every checkpoint whose ref lags behind the store. With `retryText`, also those whose text was withheld. */
export async function writeStaleCheckpoints(recorder: Recorder, { retryText = false } = {}): Promise<void> {
  const rows = staleCheckpoints(recorder.store).filter(({ stale }) =>
    stale === 1 || retryText && !(recorder.settings instanceof Failure)
  );
  if (rows.length === 0) return;
  await priceCalls(recorder);
  createArchive(recorder.paths, recorder.repository.root);
  for (let start = 0; start < rows.length; start += BATCH) {
    const drafts: Draft[] = [];
    // Redaction can take a while, so it runs before the lock is taken.
    for (const row of rows.slice(start, start + BATCH)) drafts.push(await draft(recorder, row));
    recorder.store.transaction(() => publish(recorder, drafts));
  }
}

async function draft(recorder: Recorder, row: CheckpointRow): Promise<Draft> {
  const { store, settings } = recorder;
  const description = describeCheckpoint(store, row);
  const texts = description.shares.map(({ session }) => ({
    ref: session.ref,
    rows: textsOf(store, session.ref, row.id),
  }));
  const textIds = texts.flatMap(({ rows }) => rows.map(({ id }) => id));
  const base = {
    ...description,
    row,
    original: JSON.stringify(description.metadata),
    newText: new Map<number, string>(),
    textIds,
  };
  const without = (text: Metadata["text"]) => reword({ ...description.metadata, text }, () => Promise.resolve(null));
  try {
    if (settings instanceof Failure) throw settings;
    if (settings.metadataOnly) return { ...base, metadata: await without("metadata_only") };
    const redactor = createRedactor(settings.redactPatterns);
    const newText = new Map<number, string>();
    for (const { ref, rows } of texts) {
      for (const { body } of rows) newText.set(ref, (newText.get(ref) ?? "") + await redactor.jsonLines(body));
    }
    return { ...base, newText, metadata: await reword(description.metadata, (text) => redactor.text(text)) };
  } catch (error) {
    recorder.fault(
      "checkpoint",
      `${row.id} was written without its text, which could not be redacted: ${messageOf(error)}`,
    );
    return { ...base, textIds: [], metadata: await without("withheld") };
  }
}

/** The metadata with each piece of free text replaced, or dropped for null. */
async function reword(metadata: Metadata, replace: (text: string) => Promise<string | null>): Promise<Metadata> {
  const copy = structuredClone(metadata);
  for (const session of copy.sessions) {
    session.prompts = (await Promise.all(session.prompts.map(replace))).filter((prompt) => prompt !== null);
    for (const task of session.tasks) {
      task.task_description &&= await replace(task.task_description);
      task.subagent_type &&= await replace(task.subagent_type) ??
        (metadata.text === "withheld" ? null : task.subagent_type);
    }
  }
  return copy;
}

function publish({ store, paths }: Recorder, all: Draft[]): void {
  // Another process may have written a checkpoint since it was drafted.
  const drafts = all.filter(({ row }) => findCheckpoint(store, row.id)?.revision === row.revision);
  if (drafts.length === 0) return;
  const growing = drafts.flatMap(({ shares, newText }) =>
    shares.flatMap(({ session, transcript }) => newText.has(session.ref) && transcript || [])
  );
  const earlier = new Map(readArchive(paths, growing).map((content, index) => [growing[index]!, content]));
  const blobs = writeTrees(paths, new Map(drafts.map((draft) => [draft.row.id, treeOf(draft, earlier)])));

  for (const { row, shares, metadata, textIds, original } of drafts) {
    for (const share of shares) {
      const blob = blobs.get(row.id)!.get(transcriptPath(share));
      if (!blob) continue;
      addPart(store, row.id, share.session.ref);
      saveTranscriptBlob(store, row.id, share.session.ref, blob);
    }
    deleteTexts(store, textIds);
    const now = describeCheckpoint(store, row);
    const hasText = now.shares.some(({ session }) => textsOf(store, session.ref, row.id).length > 0);
    const hasMoved = JSON.stringify(now.metadata) !== original;
    markWritten(store, row.id, hasMoved ? 1 : metadata.text === "withheld" ? 2 : Number(hasText));
  }
}

function treeOf({ metadata, calls, shares, newText }: Draft, earlier: Map<string, Buffer | null>): Tree {
  const json = (value: object) => ({ content: `${JSON.stringify(value, null, 2)}\n` });
  const tree: Tree = new Map();
  tree.set("metadata.json", json(metadata));
  tree.set("calls.jsonl", { content: calls.map((call) => `${JSON.stringify(call)}\n`).join("") });
  for (const session of metadata.sessions) {
    tree.set(`${session.folder}/metadata.json`, json({ checkpoint_id: metadata.checkpoint_id, ...session }));
    for (const task of session.tasks) tree.set(`${task.folder}/task.json`, json(task));
  }
  if (metadata.text === "metadata_only") return tree;
  for (const share of shares) {
    const added = newText.get(share.session.ref);
    const kept = share.transcript;
    if (added) {
      tree.set(transcriptPath(share), {
        content: Buffer.concat([kept && earlier.get(kept) || Buffer.alloc(0), Buffer.from(added)]),
      });
    } else if (kept) tree.set(transcriptPath(share), { blob: kept });
  }
  return tree;
}
