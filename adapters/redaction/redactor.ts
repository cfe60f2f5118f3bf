import { createSecretFinder } from "./find-secrets.ts";
import { createJsonRedaction } from "./json.ts";
import { withPreset } from "./secretlint.ts";
import { replaceSpans } from "./span.ts";

/** Replaces secrets with `[REDACTED]` and inline images with `[OMITTED]`. When a call throws, store none of its text. */
export interface Redactor {
  /** Any text, with everything else in it unchanged. */
  text(text: string): Promise<string>;
  /** JSON lines, each still valid and unchanged unless it held a secret. A line that is not JSON is treated as text. */
  jsonLines(lines: string): Promise<string>;
  /** A copy of a JSON value. */
  value<T>(json: T): Promise<T>;
}

/** A redactor with the built-in rules and the user's regular expressions. Throws a `Failure` for an invalid one. */
export function createRedactor(userPatterns: readonly string[]): Redactor {
  const find = createSecretFinder(userPatterns);
  const redactText = (text: string) => replaceSpans(text, find(text));

  function redactLines(lines: string): string {
    const redactJson = createJsonRedaction(find);
    const parts: string[] = [];
    // Neighbouring lines of text are redacted together, since a private key spans many.
    let textLines: string[] = [];
    const flushText = () => {
      if (textLines.length > 0) parts.push(redactText(textLines.join("\n")));
      textLines = [];
    };
    for (const line of lines.split("\n")) {
      const bom = line.startsWith("\uFEFF") ? "\uFEFF" : "";
      if (isJson(line.slice(bom.length))) {
        flushText();
        parts.push(redactJson(line));
      } else textLines.push(line);
    }
    flushText();
    return parts.join("\n");
  }

  return {
    text: (text) => withPreset(() => redactText(text)),
    jsonLines: (lines) => withPreset(() => redactLines(lines)),
    value: (json) =>
      withPreset(() => json === undefined ? json : JSON.parse(createJsonRedaction(find)(JSON.stringify(json)))),
  };
}

function isJson(line: string): boolean {
  if (line === "") return false;
  try {
    JSON.parse(line);
    return true;
  } catch {
    return false;
  }
}
