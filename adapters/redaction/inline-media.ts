/** Images and documents that agents keep in their transcripts as base64. */
import { closingQuote } from "./escapes.ts";
import { matchAt, type Rule } from "./rule.ts";

/** What stands where an image or document stood. */
export const OMITTED = "[OMITTED]";

/** How far from the data its media type may stand. */
const NEARBY = 120;

/** Whether JSON keys of this name can hold media. */
export function isMediaKey(key: string): boolean {
  return key === "data" || key === "base64" || key === "blob";
}

/** Whether the JSON string between `start` and `end`, the value of a media key, is base64 with a media type beside it. */
export function isMedia(json: string, start: number, end: number): boolean {
  if (!/^(?:[A-Za-z0-9+/]|\\[/n]|\\u002[bBfF]){8,}(?:=|\\|$)/.test(json.slice(start, Math.min(end, start + 128)))) {
    return false;
  }
  const around = json.slice(Math.max(0, start - NEARBY), start) + json.slice(end, end + NEARBY);
  return /"(?:base64|media_?type|mime_?type|inline_?data)"/i.test(around);
}

/** The rules for `data:` URLs, and for media in JSON that stands inside a text. */
export const inlineMediaRules: Rule[] = [{
  keywords: [";base64,"],
  read(text, at, found) {
    const start = at + ";base64,".length;
    const end = start + (matchAt(/[A-Za-z0-9+/=]{8,}/y, text, start)?.[0].length ?? 0);
    if (end > start) found.push({ start, end, placeholder: OMITTED });
    return end;
  },
}, {
  keywords: ['"data"', '"base64"', '"blob"'],
  read(text, at, found) {
    const opening = matchAt(/"\w+": ?"/y, text, at);
    if (!opening) return at;
    const start = at + opening[0].length;
    const end = closingQuote(text, '"', start);
    if (end > 0 && isMedia(text, start, end)) found.push({ start, end, placeholder: OMITTED });
    return start;
  },
}];
