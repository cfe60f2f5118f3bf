import { REMOTE_DATA_JSON_URL } from "@pydantic/genai-prices";
import { createReadStream } from "node:fs";
import { Failure, messageOf } from "../failure.ts";
import { writeAtomically } from "../text-file.ts";
import { isPriced, tableSchema } from "./table-format.ts";
import { savedTablePath } from "./table.ts";

const MAX_MEGABYTES = 20;

/**
 * Saves the genai-prices table at a file or URL for all of the user's repositories, and tells how many models it
 * prices. On any failure it throws a `Failure`, and the table in use stays.
 */
export async function updatePrices(
  source: string = REMOTE_DATA_JSON_URL,
  timeLimitMs = 30_000,
): Promise<{ models: number }> {
  const deadline = AbortSignal.timeout(timeLimitMs);
  try {
    const parsed = tableSchema.safeParse(JSON.parse(await boundedText(await open(source, deadline))));
    if (!parsed.success) {
      const place = parsed.error.issues[0]?.path.join(".") || "the top level";
      throw new Error(`it is not in the format of genai-prices' data.json (at ${place})`);
    }
    const models = parsed.data.flatMap((provider) => provider.models).filter(isPriced).length;
    if (models === 0) throw new Error("it prices no model");
    writeAtomically(savedTablePath(), JSON.stringify(parsed.data));
    return { models };
  } catch (error) {
    const cause = deadline.aborted ? `it did not arrive within ${timeLimitMs / 1000} s` : messageOf(error);
    throw new Failure(
      `cannot update prices from ${source}: ${cause}. The prices in use are unchanged; try again or name another file or URL`,
    );
  }
}

async function open(source: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  if (!/^https?:\/\//i.test(source)) return createReadStream(source, { signal });
  const response = await fetch(source, { signal });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  return response.body;
}

async function boundedText(stream: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
