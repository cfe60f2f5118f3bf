import { closingQuote } from "./escapes.ts";
import type { SecretFinder } from "./find-secrets.ts";
import { isMedia, isMediaKey, OMITTED } from "./inline-media.ts";
import { isSecretValue, NAME_KEYWORDS, type Secrecy, secrecyOf } from "./names.ts";
import { matchAt } from "./rule.ts";
import { REDACTED, replaceSpans, type Span } from "./span.ts";

/** What is known about a string, whether it is a key or a value. */
interface Reading {
  text: string;
  redacted: string;
  /** What it says about the value that it names. */
  secrecy: Secrecy | null;
}

/** Strings up to this length can be names, and are remembered because a transcript repeats them on every line. */
const SHORT = 64;
const MOST_REMEMBERED = 10_000;

/**
 * A function that redacts valid JSON. It edits the source, string by string, because parsing and printing it again
 * would round large numbers and overlook the first of two equal keys.
 */
export function createJsonRedaction(find: SecretFinder): (json: string) => string {
  const remembered = new Map<string, Reading>();

  function read(source: string): Reading {
    const isShort = source.length <= SHORT;
    const known = isShort ? remembered.get(source) : undefined;
    if (known) return known;
    const text: string = source.includes("\\") ? JSON.parse(`"${source}"`) : source;
    const spans = find(text);
    const reading = {
      text,
      redacted: spans.length > 0 ? replaceSpans(text, spans) : text,
      secrecy: secrecyOfName(text),
    };
    if (isShort && remembered.size < MOST_REMEMBERED) remembered.set(source, reading);
    return reading;
  }

  return (json) => {
    const edits: Span[] = [];
    let previous: Reading | undefined;
    let key = "";
    /** The secrecy of the next value, and of those after it in the same array. */
    let secrecy: Secrecy | null = null;
    let end = 0;
    for (let start; (start = json.indexOf('"', end)) >= 0;) {
      if (secrecy && !matchAt(/[\s:,[]*"/y, json, end)) secrecy = null;
      end = closingQuote(json, '"', start + 1) + 1;
      const isKey = isFollowedByColon(json, end);
      if (!isKey && isMediaKey(key) && isMedia(json, start + 1, end - 1)) {
        edits.push({ start, end, placeholder: `"${OMITTED}"` });
        continue;
      }

      const reading = read(json.slice(start + 1, end - 1));
      const { text } = reading;
      let { redacted } = reading;
      if (isKey) {
        // As in {"name": "DB_PASSWORD", "value": "…"}.
        secrecy = secrecy === null && (text === "value" || text === "Value")
          ? previous?.secrecy ?? null
          : reading.secrecy;
        key = text;
        const digits = secrecy === "password" ? matchAt(/(\s*:\s*)\d{4,}(?=\s*[,}])/y, json, end) : null;
        if (digits) {
          edits.push({ start: end + digits[1]!.length, end: end + digits[0].length, placeholder: `"${REDACTED}"` });
        }
      } else {
        if (secrecy && isSecretValue(secrecy, text)) redacted = REDACTED;
        else if (isSecretHeader(key, text, find)) redacted = REDACTED;
        if (text.startsWith("-")) secrecy = text.startsWith("--") ? reading.secrecy : null;
        else if (previous?.text.startsWith("--")) secrecy = null;
      }
      if (redacted !== text) edits.push({ start, end, placeholder: JSON.stringify(redacted) });
      previous = reading;
    }
    return edits.length > 0 ? replaceSpans(json, edits) : json;
  };
}

function isFollowedByColon(json: string, from: number): boolean {
  let at = from;
  while (json.charCodeAt(at) <= 32) at++;
  return json.charCodeAt(at) === 58;
}

function secrecyOfName(text: string): Secrecy | null {
  if (text.length > SHORT) return null;
  const lower = text.toLowerCase();
  return NAME_KEYWORDS.some((keyword) => lower.includes(keyword)) && /^[\w.:@ -]+$/.test(text) ? secrecyOf(text) : null;
}

/** These headers have a syntax of their own, which the rules know together with the header's name. */
function isSecretHeader(key: string, value: string, find: SecretFinder): boolean {
  return (key.endsWith("ookie") || key.endsWith("uthorization")) && find(`${key}: ${value}`).length > 0;
}
