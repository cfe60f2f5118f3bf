import type { Cursor } from "./agent.ts";
import type { Thread } from "./facts.ts";
import { jsonlReader } from "./jsonl-reader.ts";

// JSON text cannot hold this character, so no line is decoded.
const skip = jsonlReader<null>({ start: () => null, callMarker: "\0", read() {} });

/** The position at the end of a transcript that holds no calls, for a caller that wants only those. */
export function passLines(thread: Thread & { transcript: string }, cursor: Cursor | null): Cursor | null {
  return skip(thread, cursor, () => {}, { callsOnly: true });
}
