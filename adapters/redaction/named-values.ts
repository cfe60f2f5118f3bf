/** Secrets known by their name: a variable, a field, an option, a header or a tag. */
import { type Binding, isBareSecret, readBareValue } from "./bare-values.ts";
import { closingQuote } from "./escapes.ts";
import { isSecretValue, NAME_KEYWORDS, secrecyOf } from "./names.ts";
import { matchAt, type Rule } from "./rule.ts";
import type { Span } from "./span.ts";
import { looksRandom, SAMPLE } from "./values.ts";

const LONGEST_NAME = 64;

/**
 * What can stand between a name and its value. In order: a `value` field after a `name` field, a type and `=`, an
 * operator, a comma between quoted arguments, a fallback, a tag's end, "is", and blanks.
 */
const LINK =
  /["']?,?\s{0,40}[+ ]{0,40}["']?\b[vV]alue["']?[:=] ?|: ?&?(?:str|[sS]tring) ?= ?|(?:["'`]\]?|\*\*)?[ \t]{0,40}(?::=|=>|\?=|=(?![=~])|:\*\* |:(?!:))[ \t]{0,40}|["'], ?(?=["'])| (?:\|\||\?\?) (?=["'])|>|(?: is| was):? |[ \t]{1,8}/y;

function isNameCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45;
}

/** Whether the link ties the name to a value at this place. */
function binds({ name, link, secrecy, before }: Binding): boolean {
  if (link === ">") return before.endsWith("<");
  // Neither a branch of a conditional nor a path with a line number.
  if (/[=:]/.test(link)) return !/\? ["']?$/.test(before) && !(link === ":" && before.endsWith("/"));
  if (link.includes(",")) {
    return name.startsWith("--") || /(?:[sS]et\w*|define|[eE]nv|environ\.get|ENV\.fetch)\( ?["']$/.test(before);
  }
  return name.startsWith("--") || before.endsWith("ENV ") || secrecy !== "hint";
}

/** In a sentence any word can follow the name, so only one that is no ordinary word is its value. */
function fitsSentence(value: string, { name, link, secrecy, before }: Binding, isQuoted: boolean): boolean {
  const isSentence = /^[ \t]+(?:(?:is|was):? )?$/.test(link) && !name.startsWith("--") && !before.endsWith("ENV ");
  if (!isSentence || (isQuoted && link.trim() !== "")) return true;
  const word = value.slice(0, SAMPLE);
  if (secrecy === "password" && /^[^\s=(]{6,}$/.test(word) && /[a-z].*\d/i.test(word) && !/^\w+[-.]\d/.test(word)) {
    return true;
  }
  return /^[\w+/=.-]{20,}$/.test(word) && /\d/.test(word) && looksRandom(word);
}

/** The value inside the quotes that `opening` starts, as far as its line goes. */
function readQuotedValue(text: string, start: number, opening: string): string {
  const close = closingQuote(text, opening.at(-1)!, start);
  const quoted = text.slice(start, close < 0 ? text.length : close);
  const value = /^[^\r\n]*/.exec(quoted)![0];
  // A quote that closes a string, as after a prompt's label, opens no value.
  const isClosed = close >= 0 && value.length === quoted.length;
  return (isClosed ? !/^(?:\s|[,)\]}+][\s"',;:]|\+\w+\+$)/.test(value) : /^\w\S*$/.test(value)) ? value : "";
}

/** Adds the value at `at` to `found` if it is a secret, and returns where to look for names again. */
function readValue(text: string, at: number, binding: Binding, found: Span[]): number {
  const opening = matchAt(/[bru]?(?:"""|["'`])/y, text, at)?.[0] ?? "";
  const start = at + opening.length;
  const value = opening ? readQuotedValue(text, start, opening) : readBareValue(text, start);
  const end = start + value.length;
  const isSecret = opening
    ? isSecretValue(binding.secrecy, value)
    : isBareSecret(value, text.slice(end, end + 2), binding);
  const isUnclosedTag = binding.link === ">" && !text.startsWith("</", end);
  if (isSecret && !isUnclosedTag && fitsSentence(value, binding, opening !== "")) found.push({ start, end });
  // A long bare value is not searched for further names, so that no text is read over and over.
  return !opening && value.length >= SAMPLE ? end : at;
}

/** Finds the values of secret-sounding names in configuration, commands, code and prose. */
export const namedValueRule: Rule = {
  keywords: NAME_KEYWORDS,
  read(text, at, found) {
    let start = at;
    let end = at;
    while (at - start < LONGEST_NAME && isNameCharacter(text.charCodeAt(start - 1))) start--;
    while (end - at < LONGEST_NAME && isNameCharacter(text.charCodeAt(end))) end++;
    const link = matchAt(LINK, text, end)?.[0];
    if (link === undefined) return end;

    const name = text.slice(start, end);
    const before = text.slice(Math.max(0, start - 16), start);
    // People write "API key" as two words.
    const qualifier = name.length === 3 ? /(?:api|access|secret|license) $/i.exec(before)?.[0] ?? "" : "";
    const secrecy = secrecyOf(qualifier + name);
    if (!secrecy) return end;
    const binding = { name, link, secrecy, before };
    return binds(binding) ? readValue(text, end + link.length, binding, found) : end;
  },
};
