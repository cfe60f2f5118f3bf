/** Writes checkpoints from the store into the archive, redacted. */
import { createArchive, readArchive, writeTrees } from "../../adapters/checkpoints/archive.ts";
import { type Contents, treeOf, withoutProse } from "../../adapters/checkpoints/contents.ts";
import { isNewer, type Metadata, refOf, transcriptPath } from "../../adapters/checkpoints/format.ts";
import { Failure, messageOf } from "../../adapters/failure.ts";
import {
  addPart,
  type CheckpointRow,
  findCheckpoint,
  markAmended,
  markWritten,
  saveTranscriptBlob,
  staleCheckpoints,
} from "../../adapters/store/checkpoints.ts";
import { deleteTextOf, requestPurge } from "../../adapters/store/pruning.ts";
import { deleteTexts, textById, textIdsOf } from "../../adapters/store/transcripts.ts";
import { writeAtomically } from "../../adapters/text-file.ts";
import { priceCalls } from "../pricing.ts";
import type { Recorder } from "../recorder.ts";
import { describeCheckpoint, type Description } from "./describe.ts";
import { redactCheckpoint, redactNames } from "./redact.ts";

/** How many checkpoints one run of git writes, which bounds both memory and the time that the store is locked. */
const BATCH = 100;

interface Draft extends Description {
  row: CheckpointRow;
  /** The description before redaction, to tell whether the store has moved on since. */
  original: string;
  /** The new lines by session, redacted, and the rows that they came from. */
  newText: Map<number, Buffer[]>;
  textIds: number[];
  /** Redaction failed, and is to be tried again. */
  failed?: boolean;
}

/** Writes every checkpoint whose ref lags behind the store. With `retryText`, also those whose text was withheld. */
export async function writeStaleCheckpoints(recorder: Recorder, { retryText = false } = {}): Promise<void> {
  const behind = staleCheckpoints(recorder.store);
  if (behind.some(({ sealed }) => sealed)) (await import("./amend.ts")).amendSealedCheckpoints(recorder);
  const rows = behind.filter(({ stale, sealed }) =>
    !sealed && (stale === 1 || retryText && !(recorder.settings instanceof Failure))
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
  const { store } = recorder;
  const description = describeCheckpoint(store, row);
  const texts = description.shares.flatMap(({ session: { ref } }) =>
    textIdsOf(store, ref, row.id).map((id) => ({ ref, id }))
  );
  const textIds = texts.map(({ id }) => id);
  const base = {
    ...description,
    row,
    original: JSON.stringify(description.metadata),
    newText: new Map<number, Buffer[]>(),
    textIds,
  };
  const dropped = row.pruned ? "pruned" : recorder.keepsText ? null : "metadata_only";
  try {
    if (dropped) {
      const { metadata } = await redactCheckpoint(recorder, withoutProse(description.metadata, dropped));
      return { ...base, metadata };
    }
    // Text is gone only where another process has written or pruned the checkpoint, and then this draft is dropped.
    const bodies = textIds.values().map((id) => textById(store, id) ?? "");
    const { metadata, pieces } = await redactCheckpoint(recorder, description.metadata, bodies);
    const newText = Map.groupBy(pieces, (_, index) => texts[index]!.ref);
    return { ...base, newText, metadata };
  } catch (error) {
    // Every report tries again, and the log need not say so each time.
    if (row.stale === 1) {
      recorder.fault(
        "checkpoint",
        `${row.id} was written without its text, which could not be redacted: ${messageOf(error)}`,
      );
    }
    const metadata = await redactNames(recorder, withoutProse(description.metadata, dropped ?? "withheld"));
    return { ...base, textIds: dropped ? textIds : [], metadata, failed: true };
  }
}

/** The drafts whose refs hold nothing that a newer version wrote. The others are given up. */
function overwritable(recorder: Recorder, drafts: Draft[]): Draft[] {
  const written = drafts.map(({ row }) => row).filter(({ revision }) => revision > 0).map(({ id }) => id);
  if (written.length === 0) return drafts;
  const files = readArchive(recorder.paths, written.map((id) => `${refOf(id)}:metadata.json`));
  const newer = written.filter((_, index) => isNewer(files[index]?.toString() ?? ""));
  for (const id of newer) {
    markAmended(recorder.store, id);
    recorder.fault("checkpoint", `${id} is from a newer version of Turnbook and was left untouched; upgrade Turnbook`);
  }
  return drafts.filter(({ row }) => !newer.includes(row.id));
}

function publish(recorder: Recorder, all: Draft[]): void {
  const { store, paths } = recorder;
  // Another process may have written or pruned a checkpoint since it was drafted.
  const current = all.filter(({ row, failed }) => {
    const now = findCheckpoint(store, row.id);
    // A retry that failed again has nothing new to write.
    if (failed && row.stale === 2) return false;
    return now?.revision === row.revision && now.pruned === row.pruned && !now.sealed;
  });
  const drafts = overwritable(recorder, current);
  if (drafts.length === 0) return;
  const growing = drafts.flatMap(({ shares, newText }) =>
    shares.flatMap(({ session, transcript }) => newText.has(session.ref) && transcript || [])
  );
  const earlier = new Map(readArchive(paths, growing).map((content, index) => [growing[index]!, content]));
  const blobs = writeTrees(paths, new Map(drafts.map((draft) => [draft.row.id, treeOf(contentsOf(draft, earlier))])));

  const fresh = drafts.findLast(({ row }) => row.revision === 0);
  if (fresh) writeAtomically(paths.lastWritten, fresh.row.id);

  for (const { row, shares, metadata, textIds, original, failed } of drafts) {
    for (const share of shares) {
      const blob = blobs.get(row.id)!.get(transcriptPath(share));
      if (dropsText(metadata)) saveTranscriptBlob(store, row.id, share.session.ref, null);
      if (!blob) continue;
      addPart(store, row.id, share.session.ref);
      saveTranscriptBlob(store, row.id, share.session.ref, blob);
    }
    deleteTexts(store, textIds);
    if (row.pruned && textIds.length > 0) {
      deleteTextOf(store, row.id);
      requestPurge(store);
    }
    const now = describeCheckpoint(store, row);
    const hasText = now.shares.some(({ session }) => textIdsOf(store, session.ref, row.id).length > 0);
    const hasMoved = JSON.stringify(now.metadata) !== original;
    markWritten(store, row.id, hasMoved ? 1 : failed ? 2 : Number(hasText));
  }
}

function contentsOf({ metadata, calls, shares, newText }: Draft, earlier: Map<string, Buffer | null>): Contents {
  const transcripts: Contents["transcripts"] = new Map();
  for (const share of dropsText(metadata) ? [] : shares) {
    const added = newText.get(share.session.ref);
    const kept = share.transcript;
    if (added) {
      const before = kept && earlier.get(kept);
      transcripts.set(transcriptPath(share), { content: before ? [before, ...added] : added });
    } else if (kept) transcripts.set(transcriptPath(share), { blob: kept });
  }
  return { metadata, calls: { content: calls.map((call) => `${JSON.stringify(call)}\n`).join("") }, transcripts };
}

/** Whether the text is gone for good, and not only waiting to be redacted. */
function dropsText({ text }: Metadata): boolean {
  return text === "metadata_only" || text === "pruned";
}
