import { closingQuote } from "./escapes.ts";
import type { SecretFinder } from "./find-secrets.ts";
import { isMedia, isMediaKey, OMITTED } from "./inline-media.ts";
import { isSecretValue, NAME_KEYWORDS, type Secrecy, secrecyOf } from "./names.ts";
import { matchAt } from "./rule.ts";
import { REDACTED, replaceSpans, type Span } from "./span.ts";

/** A decoded string, as it reads without its surroundings. */
interface Reading {
  text: string;
  secrets: readonly Span[];
  /** What it says about a value that it names. */
  secrecy: Secrecy | null;
}

/** A string in the JSON source, with its quotes. */
interface Literal {
  start: number;
  end: number;
  text: string;
  secrets: readonly Span[];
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
    const reading = { text, secrets: find(text), secrecy: secrecyOfName(text) };
    if (isShort && remembered.size < MOST_REMEMBERED) remembered.set(source, reading);
    return reading;
  }

  return (json) => {
    const edits: Span[] = [];
    let key = "";
    let previous: Reading | undefined;
    /** The strings since the last key, which are its value or an array's items, and their secrecy. */
    let values: Literal[] = [];
    let secrecy: Secrecy | null = null;

    function finishValues(): void {
      if (values.length > 1) findAcrossItems(values, find);
      for (const literal of values) addEdit(edits, literal);
      values = [];
    }

    for (let start, end = 0; (start = json.indexOf('"', end)) >= 0;) {
      if (secrecy && !matchAt(/[\s:,[]*"/y, json, end)) secrecy = null;
      end = closingQuote(json, '"', start + 1) + 1;
      const isKey = nextCharacter(json, end) === ":";
      if (!isKey && isMediaKey(key) && isMedia(json, start + 1, end - 1)) {
        edits.push({ start, end, placeholder: `"${OMITTED}"` });
        continue;
      }

      const reading = read(json.slice(start + 1, end - 1));
      const { text, secrets } = reading;
      if (isKey) {
        key = text;
        // A `value` belongs to the name before it, as in a container's list of variables.
        secrecy = (key === "value" || key === "Value") && values.length > 0 ? previous!.secrecy : reading.secrecy;
        finishValues();
        addEdit(edits, { start, end, text, secrets });
        if (secrecy === "password") addNumberEdit(edits, json, end);
      } else {
        const isSecret = (secrecy && isSecretValue(secrecy, text)) || isSecretHeader(key, text, find);
        values.push({ start, end, text, secrets: isSecret ? [{ start: 0, end: text.length }] : secrets });
      }
      previous = reading;
    }
    finishValues();
    return edits.length > 0 ? replaceSpans(json, edits) : json;
  };
}

function addEdit(edits: Span[], { start, end, text, secrets }: Literal): void {
  if (secrets.length > 0) edits.push({ start, end, placeholder: JSON.stringify(replaceSpans(text, secrets)) });
}

function addNumberEdit(edits: Span[], json: string, keyEnd: number): void {
  const match = matchAt(/(\s*:\s*)\d{4,}(?=\s*[,}])/y, json, keyEnd);
  if (match) {
    edits.push({ start: keyEnd + match[1]!.length, end: keyEnd + match[0].length, placeholder: `"${REDACTED}"` });
  }
}

/** An array may be the lines of a patch, with a private key across them, or the arguments of a command. */
function findAcrossItems(items: Literal[], find: SecretFinder): void {
  const texts = items.map((item) => item.text);
  distribute(find(texts.join("\n")), items);
  if (texts.some((text) => /^--?[a-z]/.test(text))) distribute(find(texts.join(" ")), items);
}

/** Gives each item its part of the spans that were found in the joined items. */
function distribute(spans: Span[], items: Literal[]): void {
  spans.sort((a, b) => a.start - b.start);
  let first = 0;
  let offset = 0;
  for (const item of items) {
    const { length } = item.text;
    while (first < spans.length && spans[first]!.end <= offset) first++;
    const parts: Span[] = [];
    for (let i = first; i < spans.length && spans[i]!.start < offset + length; i++) {
      const start = Math.max(0, spans[i]!.start - offset);
      const end = Math.min(length, spans[i]!.end - offset);
      if (start < end) parts.push({ ...spans[i]!, start, end });
    }
    if (parts.length > 0) item.secrets = item.secrets.concat(parts);
    offset += length + 1;
  }
}

function nextCharacter(json: string, from: number): string | undefined {
  let at = from;
  while (json.charCodeAt(at) <= 32) at++;
  return json[at];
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
