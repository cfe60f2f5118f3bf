/** Reads parts of an open file, at a cost that depends only on the bytes asked for. */
import { readSync } from "node:fs";

/** Longer lines are skipped. */
export const MAX_LINE_BYTES = 64 << 20;

const CHUNK_BYTES = 128 << 10;
const NEWLINE = 10;

/** Up to `length` bytes. */
export function readBytes(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}

let glimpsed = Buffer.allocUnsafe(0);

/** The bytes of these ranges, joined. They last only until the next call, which spares it fresh memory. */
export function glimpse(file: number, ...ranges: { position: number; length: number }[]): Buffer {
  const wanted = ranges.reduce((sum, { length }) => sum + length, 0);
  if (glimpsed.length < wanted) glimpsed = Buffer.allocUnsafe(wanted);
  let filled = 0;
  for (const { position, length } of ranges) filled += readSync(file, glimpsed, filled, length, position);
  return glimpsed.subarray(0, filled);
}

/** Kept between files, since fresh memory costs more than reading into it. A nested read finds none and makes its own. */
let spare: Buffer | null = null;

/**
 * Hands each line between two offsets to `take` (null for one that is too long), and gives the offset after the last
 * that it took. A line's bytes last only until `take` returns. `take` may refuse the final line when no newline
 * follows it yet. With a `marker`, lines that lack it are passed over without being split.
 */
export function eachLine(
  file: number,
  { from, to, marker }: { from: number; to: number; marker?: string },
  take: (line: Buffer | null, at: number, terminated: boolean) => boolean,
): number {
  const needle = marker === undefined ? null : Buffer.from(marker);
  let buffer = spare ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spare = null;
  // The buffer holds `filled` bytes of the file from `base`, which is the start of a line unless one is being skipped.
  let base = from;
  let filled = 0;
  let tooLongSince: number | null = null;
  while (base + filled < to) {
    const read = readSync(
      file,
      buffer,
      filled,
      Math.min(buffer.length - filled, CHUNK_BYTES, to - base - filled),
      base + filled,
    );
    if (read === 0) break;
    const lastNewline = buffer.subarray(filled, filled + read).lastIndexOf(NEWLINE);
    const lines = buffer.subarray(0, lastNewline < 0 ? 0 : filled + lastNewline + 1);
    filled += read;

    let start = 0;
    if (tooLongSince !== null && lines.length > 0) {
      take(null, tooLongSince, true);
      tooLongSince = null;
      start = lines.indexOf(NEWLINE) + 1;
    }
    while (start < lines.length) {
      const found = needle ? lines.indexOf(needle, start) : start;
      if (found < 0) break;
      if (needle) start = lines.lastIndexOf(NEWLINE, found) + 1;
      const end = lines.indexOf(NEWLINE, found);
      take(lines.subarray(start, end), base + start, true);
      start = end + 1;
    }

    if (filled - lines.length > MAX_LINE_BYTES) tooLongSince ??= base;
    const done = tooLongSince === null ? lines.length : filled;
    if (done > 0) buffer.copyWithin(0, done, filled);
    base += done;
    filled -= done;
    if (filled === buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2);
  }
  const tookLast = filled > 0 && take(buffer.subarray(0, filled), base, false);
  spare = buffer;
  return tooLongSince ?? (tookLast ? base + filled : base);
}
