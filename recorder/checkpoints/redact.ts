/** Redacts everything in a checkpoint that a person or a model worded. */
import type { Metadata } from "../../adapters/checkpoints/format.ts";
import { Failure } from "../../adapters/failure.ts";
import { type Batch, redactBatch } from "../../adapters/redaction/batch.ts";
import { redactFor } from "../../adapters/redaction/for-repository.ts";
import { REDACTED } from "../../adapters/redaction/span.ts";
import { personalPatterns } from "../../adapters/settings.ts";
import type { Recorder } from "../recorder.ts";

/** The metadata and these pieces of transcript, redacted. Throws where that cannot be done in full. */
export async function redactCheckpoint(
  { settings, paths }: Recorder,
  metadata: Metadata,
  lines: string[],
): Promise<{ metadata: Metadata; lines: string[] }> {
  if (settings instanceof Failure) throw settings;
  const batch = { texts: wordingOf(metadata), lines };
  const redacted = await redactFor(batch, { settings, paths });
  return { metadata: rewordAs(metadata, batch, redacted), lines: redacted.lines };
}

/** Redacts the names in metadata that has no text, as far as can be done when {@link redactCheckpoint} has failed. */
export async function redactNames(recorder: Recorder, metadata: Metadata): Promise<Metadata> {
  const batch = { texts: wordingOf(metadata), lines: [] };
  const withPatterns = async (patterns: () => string[]) =>
    rewordAs(metadata, batch, await redactBatch(batch, patterns()));
  return await redactCheckpoint(recorder, metadata, []).then(({ metadata }) => metadata)
    .catch(() => withPatterns(() => personalPatterns(recorder.paths)))
    .catch(() => withPatterns(() => []))
    .catch(() => reword(metadata, () => REDACTED));
}

function wordingOf(metadata: Metadata): string[] {
  const texts = new Set<string>();
  reword(metadata, (text) => (texts.add(text), text));
  return [...texts];
}

function rewordAs(metadata: Metadata, before: Batch, after: Batch): Metadata {
  const replacements = new Map(before.texts.map((text, index) => [text, after.texts[index]!]));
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
