/** What stands where a secret stood. */
export const REDACTED = "[REDACTED]";

/** A part of a text to leave out, from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
  /** What to write instead, when it is not {@link REDACTED}. */
  placeholder?: string;
}

/** The text with each span replaced. Spans that overlap become one. */
export function replaceSpans(text: string, spans: readonly Span[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, placeholder } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) result += text.slice(done, start) + (placeholder ?? REDACTED);
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
