/** Cuts an assistant row down to its call. Its content is most of its bytes, and the dearest to decode and parse. */
import type { Abridged } from "../jsonl-reader.ts";

const CONTENT_START = Buffer.from('"content":[{');
const CONTENT_END = Buffer.from('}],"stop_reason":');
const MESSAGE = Buffer.from('"message":{');

const USAGE = /"usage":\{[^{}]*(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}[^{}]*)*\}/;

/**
 * The row with an empty content, or null where it is not laid out as Claude Code writes it. The markers have bare
 * quotes, so no string can hold them, and a cut at a tool input's own keys leaves text that is not JSON.
 */
export function abridge(line: Buffer): Abridged | null {
  const start = line.indexOf(CONTENT_START);
  const end = start < 0 ? -1 : line.indexOf(CONTENT_END, start);
  // A second message may be another row, written after this one was cut off.
  if (end < 0 || line.includes(MESSAGE, start)) return null;
  const head = line.toString("utf8", 0, start + CONTENT_START.length);
  const tail = line.toString("utf8", end);
  const id = head.indexOf('"id":"msg_');
  const usage = id >= 0 && USAGE.exec(tail)?.[0];
  // A message has a row for each block of its content, and most repeat its id and its usage to the letter.
  return usage ? { text: head + tail, signature: head.slice(id) + usage } : null;
}
