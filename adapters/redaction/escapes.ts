import type { Span } from "./span.ts";

/** JSON's escapes, and a terminal's colour codes, which `grep` and `jq` put between a name and its value. */
const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])|\x1b\[[0-9;]{0,24}[mK]/g;

/** A text with one level of escapes undone. */
export interface Unescaped {
  text: string;
  /** The same span in the escaped text. It never splits an escape. */
  original(span: Span): Span;
}

/** Undoes one level of escapes wherever they stand, so JSON may be cut off or inside a command. Null if it has none. */
export function unescapeOnce(escaped: string): Unescaped | null {
  // After each escape: the position in the result, and how much longer the original is up to there.
  const positions = [0];
  const shifts = [0];
  let shift = 0;
  const text = escaped.replace(ESCAPE, (escape: string, at: number) => {
    const character: string = escape[0] === "\\" ? JSON.parse(`"${escape}"`) : "";
    shift += escape.length - character.length;
    positions.push(at + escape.length - shift);
    shifts.push(shift);
    return character;
  });
  if (shift === 0) return null;

  function originalPosition(position: number): number {
    let low = 0;
    let high = positions.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (positions[middle]! <= position) low = middle;
      else high = middle - 1;
    }
    return position + shifts[low]!;
  }
  return {
    text,
    original: (span) => ({ ...span, start: originalPosition(span.start), end: originalPosition(span.end) }),
  };
}

/** Whether the text has escapes that can stand for part of a keyword. */
export function mayHideKeywords(text: string): boolean {
  return text.includes("\\u") || text.includes("\\/") || text.includes("\x1b");
}

/** The position of the first `quote` from `from` on that no backslash escapes, or -1. */
export function closingQuote(text: string, quote: string, from: number): number {
  for (let at = text.indexOf(quote, from); at >= 0; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === 92) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}
