import type { Span } from "./span.ts";

/** One way of recognising secrets. It runs only where one of its keywords stands, so clean text costs one pass. */
export interface Rule {
  /** In lower case, three characters or more. They match in any case. */
  keywords: readonly string[];
  /**
   * Adds the secrets around the keyword at `at` to `found`, and returns the position before which it need not be asked
   * again. A rule reads a bounded stretch or returns the end of what it read, which keeps the whole scan linear.
   */
  read(text: string, at: number, found: Span[]): number;
}

/** What the sticky `pattern` matches at exactly `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * A rule from a sticky pattern that starts at the keyword. The secret is the first group, which must end the match, or
 * else the whole match. `accepts` can still turn it down.
 */
export function patternRule(keywords: readonly string[], pattern: RegExp, accepts?: (secret: string) => boolean): Rule {
  return {
    keywords,
    read(text, at, found) {
      const match = matchAt(pattern, text, at);
      if (!match) return at;
      const secret = match[1] ?? match[0];
      const end = at + match[0].length;
      if (accepts?.(secret) ?? true) found.push({ start: end - secret.length, end });
      return end;
    },
  };
}
