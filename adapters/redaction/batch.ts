import { createRedactor } from "./redactor.ts";

/** Pieces of plain text, and pieces of JSON lines. */
export interface Batch {
  texts: string[];
  lines: string[];
}

/** The batch with each piece redacted, by the built-in rules and these patterns. */
export async function redactBatch(batch: Batch, patterns: string[]): Promise<Batch> {
  const redactor = createRedactor(patterns);
  const redacted: Batch = { texts: [], lines: [] };
  for (const text of batch.texts) redacted.texts.push(await redactor.text(text));
  for (const lines of batch.lines) redacted.lines.push(await redactor.jsonLines(lines));
  return redacted;
}
