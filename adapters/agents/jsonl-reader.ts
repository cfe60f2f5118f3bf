/** Follows a JSONL transcript that grows, may end in half a line, and may be rewritten. */
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { digest } from "../../machines/digest.ts";
import { Failure, unlessMissing } from "../failure.ts";
import type { Reader } from "./agent.ts";
import type { Fact, Thread } from "./facts.ts";

export interface JsonlCursor<Memo> {
  /** The first byte that was not read. */
  offset: number;
  /** Of the file's first bytes and those just before `offset`. */
  fingerprint: number;
  /** The file's size and change time when it was last read. */
  version: string;
  memo: Memo;
}

export interface Line<Memo> {
  /** The line, parsed. */
  row: unknown;
  text: string;
  thread: Thread;
  /** What the format needs to remember from earlier lines. Change it in place; it must stay small, plain JSON. */
  memo: Memo;
  emit(fact: Fact): void;
  callsOnly: boolean;
}

export interface JsonlFormat<Memo> {
  start(): Memo;
  /** Emits a line's facts. A `Failure` skips the line and is reported as a fault. */
  read(line: Line<Memo>): void;
  /** Text that every line with a call contains, where calls can be read without the other lines. */
  callMarker?: string;
}

/** Longer lines are skipped and reported. */
export const MAX_LINE_BYTES = 64 << 20;

const CHUNK_BYTES = 256 << 10;
const NEWLINE = 10;

/** The reader for one JSONL format. After a rewrite it starts again, which is safe because facts carry keys. */
export function jsonlReader<Memo>(format: JsonlFormat<Memo>): Reader {
  return (thread, stored, emit, { callsOnly = false } = {}) => {
    const cursor = stored as JsonlCursor<Memo> | null;
    const stat = unlessMissing(() => statSync(thread.transcript, { throwIfNoEntry: false }));
    const version = `${stat?.size}:${stat?.ctimeMs}`;
    if (!stat?.isFile() || version === cursor?.version) return stored;

    const file = openSync(thread.transcript, "r");
    try {
      const intact = cursor && cursor.offset <= stat.size && fingerprint(file, cursor.offset) === cursor.fingerprint;
      const memo = intact ? cursor.memo : format.start();
      const skip = (at: number, why: string) =>
        emit({ kind: "fault", message: `${basename(thread.transcript)}: skipped the line at byte ${at}: ${why}` });

      const take = (bytes: Buffer | null, at: number, terminated: boolean): boolean => {
        if (!bytes) {
          skip(at, `it is longer than ${MAX_LINE_BYTES >> 20} MB`);
          return true;
        }
        if (terminated && callsOnly && format.callMarker && !bytes.includes(format.callMarker)) return true;
        const text = bytes.toString().trim();
        const row = terminated || text.endsWith("}") ? parseJson(text) : undefined;
        if (row === undefined) {
          if (terminated && text) skip(at, "malformed JSON");
          return terminated;
        }
        try {
          format.read({ row, text, thread, memo, emit, callsOnly });
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          skip(at, error.message);
        }
        return true;
      };

      const offset = eachLine(file, intact ? cursor.offset : 0, stat.size, take);
      return { offset, fingerprint: fingerprint(file, offset), version, memo } satisfies JsonlCursor<Memo>;
    } finally {
      closeSync(file);
    }
  };
}

/** The value of a JSON text, or undefined where it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Up to `length` bytes of an open file. */
export function readBytes(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}

function fingerprint(file: number, offset: number): number {
  const tail = Math.min(offset, 1024);
  return digest(Buffer.concat([readBytes(file, 0, Math.min(offset, 256)), readBytes(file, offset - tail, tail)]));
}

/**
 * Hands each line between two offsets to `take` (null for one that is too long), and gives the offset after the last
 * that it took. `take` may refuse the final line when no newline follows it yet.
 */
function eachLine(
  file: number,
  from: number,
  to: number,
  take: (bytes: Buffer | null, at: number, terminated: boolean) => boolean,
): number {
  let lineStart = from;
  let pieces: Buffer[] = [];
  let position = from;
  while (position < to) {
    const chunk = readBytes(file, position, Math.min(CHUNK_BYTES, to - position));
    if (chunk.length === 0) break;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const last = chunk.subarray(start, end);
      const tooLong = position + end - lineStart > MAX_LINE_BYTES;
      take(tooLong ? null : pieces.length ? Buffer.concat([...pieces, last]) : last, lineStart, true);
      pieces = [];
      start = end + 1;
      lineStart = position + start;
    }
    position += chunk.length;
    if (position - lineStart > MAX_LINE_BYTES) pieces = [];
    else if (start < chunk.length) pieces.push(chunk.subarray(start));
  }
  return pieces.length && take(Buffer.concat(pieces), lineStart, false) ? position : lineStart;
}
