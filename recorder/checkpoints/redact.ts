/** Redacts everything in a checkpoint that a person or a model worded. */
import type { Metadata } from "../../adapters/checkpoints/format.ts";
import { Failure } from "../../adapters/failure.ts";
import { type Batch, redactBatch } from "../../adapters/redaction/batch.ts";
import { redactFor } from "../../adapters/redaction/for-repository.ts";
import { REDACTED } from "../../adapters/redaction/span.ts";
import { personalPatterns } from "../../adapters/settings.ts";
import type { Recorder } from "../recorder.ts";

/** How much of a transcript is in memory as text at once. */
const BATCH_CHARACTERS = 4 << 20;

/** The metadata, and each of these pieces of transcript as bytes, redacted. Throws where that cannot be done in full. */
export async function redactCheckpoint(
  { settings, paths }: Recorder,
  metadata: Metadata,
  pieces: Iterable<string> = [],
): Promise<{ metadata: Metadata; pieces: Buffer[] }> {
  if (settings instanceof Failure) throw settings;
  const wording = wordingOf(metadata);
  const redacted = { texts: [] as string[], pieces: [] as Buffer[] };
  for (const batch of batchesOf(wording, pieces)) {
    const { texts, lines } = await redactFor(batch, { settings, paths });
    redacted.texts = redacted.texts.concat(texts);
    for (const piece of lines) redacted.pieces.push(Buffer.from(piece));
  }
  return { metadata: rewordAs(metadata, wording, redacted.texts), pieces: redacted.pieces };
}

/** The texts go with the first batch, so that the usual checkpoint is one. */
function* batchesOf(texts: string[], pieces: Iterable<string>): Generator<Batch> {
  let batch: Batch = { texts, lines: [] };
  let size = 0;
  for (const piece of pieces) {
    if (size >= BATCH_CHARACTERS) {
      yield batch;
      [batch, size] = [{ texts: [], lines: [] }, 0];
    }
    batch.lines.push(piece);
    size += piece.length;
  }
  yield batch;
}

/** Redacts the names in metadata that has no text, as far as can be done when {@link redactCheckpoint} has failed. */
export async function redactNames(recorder: Recorder, metadata: Metadata): Promise<Metadata> {
  const texts = wordingOf(metadata);
  const withPatterns = async (patterns: () => string[]) =>
    rewordAs(metadata, texts, (await redactBatch({ texts, lines: [] }, patterns())).texts);
  return await redactCheckpoint(recorder, metadata).then(({ metadata }) => metadata)
    .catch(() => withPatterns(() => personalPatterns(recorder.paths)))
    .catch(() => withPatterns(() => []))
    .catch(() => reword(metadata, () => REDACTED));
}

function wordingOf(metadata: Metadata): string[] {
  const texts = new Set<string>();
  reword(metadata, (text) => (texts.add(text), text));
  return [...texts];
}

function rewordAs(metadata: Metadata, before: string[], after: string[]): Metadata {
  const replacements = new Map(before.map((text, index) => [text, after[index]!]));
  return reword(metadata, (text) => replacements.get(text)!);
}

function reword(metadata: Metadata, replace: (text: string) => string): Metadata {
  const copy = structuredClone(metadata);
  const tasks = copy.sessions.flatMap(({ tasks }) => tasks);
  copy.branch &&= replace(copy.branch);
  for (const entry of [copy, ...copy.sessions, ...tasks]) entry.files_touched = entry.files_touched.map(replace);
  for (const session of copy.sessions) {
    session.prompts = session.prompts.map(replace);
    for (const change of session.changes ?? []) change.path = replace(change.path);
    for (const refusal of session.refusals) refusal.reason = replace(refusal.reason);
  }
  for (const task of tasks) {
    task.task_description &&= replace(task.task_description);
    task.subagent_type &&= replace(task.subagent_type);
  }
  return copy;
}
