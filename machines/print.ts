/** Fingerprints of a file's content: enough to tell whose lines a commit holds, without keeping the text. */
import { hashOf, HIGH_START, LOW_START, mixHigh, mixLow } from "./digest.ts";

export interface Print {
  /** In bytes; -1 where there is no file. */
  size: number;
  /** A hash of the content, whatever its line endings; 0 where the content was not read. */
  whole: number;
  /** A hash of each line that says something. Long lines, which nobody writes twice by chance, are negative. */
  lines: number[];
}

export const ABSENT: Print = { size: -1, whole: 0, lines: [] };

/** Larger files are known by their size alone. */
export const MAX_PRINTED_BYTES = 1 << 20;

const LONG_LINE = 24;
const NEWLINE = 10;
const RETURN = 13;

/** The print of a file that was not read. */
export function sizeOnly(size: number): Print {
  return { size, whole: 0, lines: [] };
}

/** The print of a file's content. */
export function printOf(content: Uint8Array): Print {
  if (content.length > MAX_PRINTED_BYTES) return sizeOnly(content.length);
  const binary = content.subarray(0, 8000).includes(0);
  return { size: content.length, whole: wholeHash(content), lines: binary ? [] : lineHashes(content, false) };
}

/** Like a print's lines, plus every line's beginnings up to a word's end, which finds a line that was added to. */
export function stemsOf(content: Uint8Array): number[] {
  return content.length > MAX_PRINTED_BYTES ? [] : lineHashes(content, true);
}

/** Whether two prints are of the same content, as far as they can tell. */
export function sameContent(a: Print, b: Print): boolean {
  return a.whole !== 0 && b.whole !== 0 ? a.whole === b.whole : a.size === b.size;
}

function wholeHash(content: Uint8Array): number {
  let low = LOW_START;
  let high = HIGH_START;
  for (let i = 0, size = content.length; i < size; i++) {
    const byte = content[i]! | 0;
    if (byte === RETURN) continue;
    low = mixLow(low, byte);
    high = mixHigh(high, byte);
  }
  return hashOf(low, high);
}

/** Spacing, quotes, commas and semicolons are left out, so that a formatter does not make a line somebody else's. */
function lineHashes(content: Uint8Array, withStems: boolean): number[] {
  const hashes: number[] = [];
  let low = LOW_START;
  let high = HIGH_START;
  let length = 0;
  let hasWord = false;
  let emittedAt = 0;
  for (let i = 0, size = content.length; i <= size; i++) {
    const byte = i < size ? content[i]! | 0 : NEWLINE;
    if (byte > 32 && byte !== 34 && byte !== 39 && byte !== 44 && byte !== 59) {
      low = mixLow(low, byte);
      high = mixHigh(high, byte);
      length++;
      hasWord ||= byte >= 48 && byte <= 57 || (byte | 32) >= 97 && (byte | 32) <= 122 || byte >= 128;
      continue;
    }
    if ((byte === NEWLINE || withStems) && hasWord && length > emittedAt) {
      hashes.push(length >= LONG_LINE ? -hashOf(low, high) : hashOf(low, high));
      emittedAt = length;
    }
    if (byte === NEWLINE) {
      low = LOW_START;
      high = HIGH_START;
      length = emittedAt = 0;
      hasWord = false;
    }
  }
  return hashes;
}
