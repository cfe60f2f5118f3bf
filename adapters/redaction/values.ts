/** Judges a value by its looks. */

/** How much of a value is judged, so that a huge one costs no more than a long one. */
export const SAMPLE = 200;

const REFERENCE =
  /^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_][A-Za-z_:]*$|\$\d$|[#%]?\{.*\}$|\{\{|<.*>$|<%|%\w+%$|%\(?\w*\)?s$)/;
const STAND_IN =
  /^(?:\[REDACTED|(?:[*x.•…_-]+|redacted|placeholder|null|nil|none|undefined|true|false|yes|no|on|off|required|optional|string)$|your[-_ ]?(?:\w+[-_ ])?(?:api|key|pass|secret|token))/i;

/** Whether the value only stands for a secret: `$TOKEN`, `{{ password }}`, `<key>`, `****`, `your-api-key`. */
export function isPlaceholder(value: string): boolean {
  const start = value.slice(0, SAMPLE);
  return start === "" || REFERENCE.test(start) || STAND_IN.test(start);
}

/** Whether the value is a file's path or a web address. A key in base64 can start with a slash too. */
export function isLocation(value: string): boolean {
  if (/^(?:\.{1,2}\/|~\/|[A-Z]:\\|https?:\/\/|\/[a-z]+$)/.test(value)) return true;
  const isBase64 = /^[A-Za-z0-9/]{32,}$/.test(value) && looksRandom(value);
  return !isBase64 && /^\/[\w.-]+\/[^+=]*$/.test(value);
}

/** Whether the value looks generated. Names made of words change between letters, capitals and digits far less often. */
export function looksRandom(value: string): boolean {
  const start = value.slice(0, SAMPLE);
  if (start.length < 12 || /\s/.test(start)) return false;
  const inWords = start.match(/[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z\d])/g) ?? [];
  const withoutVowels = inWords.filter((word) => !/[aeiouy]/i.test(word) || /[^aeiouy]{5}/i.test(word));
  const spelled = inWords.join("").length - withoutVowels.join("").length;
  const characters = start.replace(/[^A-Za-z0-9]/g, "").length;
  return spelled < characters * 0.7 && new Set(start).size > 5;
}
