import { json } from "node:stream/consumers";
import { type Batch, redactBatch } from "../adapters/redaction/batch.ts";

/** `redact-batch`, the other end of `redactInTime`: JSON from stdin to stdout. */
export async function run(): Promise<void> {
  const { batch, patterns } = await json(process.stdin) as { batch: Batch; patterns: string[] };
  process.stdout.write(JSON.stringify(await redactBatch(batch, patterns)));
}
