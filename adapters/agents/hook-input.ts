import { readSync } from "node:fs";
import { codeOf, Failure } from "../failure.ts";
import { parseJson } from "../json-text.ts";

/** Payloads carry whole files and command output. Past this size one is refused; the transcript still tells the rest. */
const MAX_INPUT_BYTES = 32 << 20;

/** All of stdin. It is read to its end even when too long, so that the agent's write never fails. */
export function readStdin(): Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  for (let chunk = Buffer.allocUnsafe(64 << 10), length; (length = readSome(chunk)) > 0;) {
    size += length;
    if (size > MAX_INPUT_BYTES) continue;
    chunks.push(chunk.subarray(0, length));
    chunk = Buffer.allocUnsafe(64 << 10);
  }
  if (size > MAX_INPUT_BYTES) throw new Failure(`oversized hook input: more than ${MAX_INPUT_BYTES >> 20} MB`);
  return Buffer.concat(chunks);
}

/** The JSON payload on stdin. */
export function readHookInput(): unknown {
  const text = readStdin().toString().trim();
  if (!text) throw new Failure("empty hook input");
  const payload = parseJson(text);
  if (payload === undefined) throw new Failure("malformed hook input: cut off, or not JSON");
  return payload;
}

/** Agents may hand over a non-blocking pipe. */
function readSome(buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(0, buffer);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
