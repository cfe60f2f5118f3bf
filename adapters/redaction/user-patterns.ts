import { Failure, messageOf } from "../failure.ts";
import type { Span } from "./span.ts";

/** A search that adds each match of the user's own regular expressions to `found`. */
export function compileUserPatterns(sources: readonly string[]): (text: string, found: Span[]) => void {
  const patterns = sources.map(compile);
  return (text, found) => {
    for (const pattern of patterns) {
      for (const { 0: match, index } of text.matchAll(pattern)) {
        if (match !== "") found.push({ start: index, end: index + match.length });
      }
    }
  };
}

function compile(source: string): RegExp {
  try {
    // Without the `u` flag `\p{L}` would quietly match nothing, and with it a harmless `\-` is an error.
    return new RegExp(source, /\\[pPu]\{/.test(source) ? "gmu" : "gm");
  } catch (error) {
    throw new Failure(
      `the redaction pattern ${source} is not a valid regular expression (${messageOf(error)}); correct or remove it`,
    );
  }
}
