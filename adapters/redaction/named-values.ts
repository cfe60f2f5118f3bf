/** Secrets known by their name: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, `<password>…</password>`. */
import { closingQuote } from "./escapes.ts";
import { isSecretValue, NAME_KEYWORDS, type Secrecy, secrecyOf } from "./names.ts";
import { matchAt, type Rule } from "./rule.ts";
import type { Span } from "./span.ts";
import { isLocation, isPlaceholder, looksRandom } from "./values.ts";

const LONGEST_NAME = 64;
/** A bare value this long is not searched for further names, so that no text is read over and over. */
const LONG_VALUE = 128;

/**
 * What can stand between a name and its value. In order: a `value` field after a `name` field, a type and `=`, an
 * operator, a comma between quoted arguments, a tag's end, "is", and blanks.
 */
const LINK =
  /["']?,?\s{1,40}["']?[vV]alue["']?[:=] ?|","[vV]alue":|: ?&?(?:str|[sS]tring) ?= ?|["'`]?\]?[ \t]{0,40}(?::=|=>|\?=|=(?![=~])|:(?!:))[ \t]{0,40}|["'], ?(?=["'])|>|(?: is| was):? |[ \t]{1,8}/y;
/** It ends before an escape, which the next level of unescaping reads properly. */
const BARE_VALUE = /[^\s"'`\\]+(?:\\(?![\s"'\\/bfnrtu])[^\s"'`\\]*){0,20}/y;
const TYPE_OR_KEYWORD =
  /^(?:str|string|text|bytes|int|number|bool|boolean|any|unknown|object|void|never|char|varchar|await|new|function|async|this|self|typeof|value|inherit|write|read)$/i;

function isNameCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45;
}

/** How a value is tied to its name. */
interface Binding {
  name: string;
  link: string;
  secrecy: Secrecy;
}

function isVariable({ name, link }: Binding): boolean {
  return name === name.toUpperCase() && link === "=";
}

/** Without the brackets and punctuation of the text around it. A variable's value runs on to the next blank. */
function trimBare(value: string, binding: Binding): string {
  const next = isVariable(binding) ? /[;&,][\w-]+=|<\// : /[;&,][\w-]+[=:]|<\/|[;,](?:User|Initial|Data)$/;
  let end = value.search(next);
  if (end < 0) end = value.length;
  while (end > 0 && ",;)}]".includes(value[end - 1]!)) end--;
  return value.slice(0, end);
}

/** Whether an unquoted value is a secret and not code or prose. `following` is the text right after it. */
function isBareSecret(value: string, following: string, binding: Binding): boolean {
  const { name, link, secrecy } = binding;
  if (/^[A-Za-z_$][A-Za-z_$]*\d?(?:\??\.[A-Za-z_$][\w$]*){0,8}[([<]/.test(value) && !isVariable(binding)) return false;
  if (/^(?:process\.env|os\.(?:environ|getenv)|import\.meta)/.test(value) || isPlaceholder(value + following[0])) {
    return false;
  }
  if (isVariable(binding) && secrecy === "token" && value.length >= 8) {
    return !isPlaceholder(value) && !isLocation(value);
  }
  if (!isSecretValue(secrecy, value)) return false;
  if (isVariable(binding) || link === ">") return true;

  if (/^(?:[([{/]|[!&*+-]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*){1,8}!?$)/.test(value)) {
    return value.length >= 20 && /\d/.test(value) && !/[([{]/.test(value) && looksRandom(value);
  }
  if (looksRandom(value)) return true;
  if (secrecy === "hint" || TYPE_OR_KEYWORD.test(value)) return false;
  const isWord = /^[!&*]?[A-Za-z_$-]+[.:?!]?$/.test(value);
  if (!isWord) {
    return !/^(?:\w*(?:[pP]ass|[tT]oken|[sS]ecret|[kK]ey)\w*\$\d|[\d.]{1,3}|0x\w+|(?:Uint|Int)\d+\w*)$/.test(value);
  }
  // A plain word is a password in `--password word`, `password=word` and YAML, and a variable or prose elsewhere.
  if (/pass|secret|pwd/i.test(value) && /[A-Z_]/.test(value)) return false;
  if (name.startsWith("--")) return link === "=" || (link === " " && /^(?: -|\r?\n|$)/.test(following));
  if (link === "=") return !/^[,)]/.test(following);
  return link === ": " && /^[a-z]/.test(value) && /^(?:\r?\n|$)/.test(following);
}

/** Whether a link that is no operator ties the name to a value at this place. */
function binds(text: string, start: number, { name, link, secrecy }: Binding): boolean {
  const before = text.slice(Math.max(0, start - 12), start);
  if (link === ">") return before.endsWith("<");
  // `a ? token : other` and `Error in /src/token:12`.
  if (/[=:]/.test(link)) return !/\? ["']?$/.test(before) && !(link === ":" && before.endsWith("/"));
  if (link.includes(",")) return name.startsWith("--") || /(?:[sS]et\w*|define)\( ?["']$/.test(before);
  return name.startsWith("--") || before.endsWith("ENV ") || secrecy !== "hint";
}

function readValue(text: string, at: number, binding: Binding, found: Span[]): number {
  const { name, link } = binding;
  const isProse = /^[ \t]+(?:(?:is|was):? )?$/.test(link) && !name.startsWith("--") && !/^[A-Z]+_[A-Z_]+$/.test(name);
  const opening = matchAt(/[bru]?["'`]/y, text, at)?.[0];
  if (opening) {
    const start = at + opening.length;
    const close = closingQuote(text, opening.at(-1)!, start);
    const quoted = text.slice(start, close < 0 ? text.length : close);
    const value = /^[^\r\n]*/.exec(quoted)![0];
    // A quote that closes a string, as in `"password: " + input`, opens no value.
    const isOpen = value.length === quoted.length && close >= 0
      ? !/^(?:\s|[,)\]}][\s"',;])/.test(value)
      : /^\w\S*$/.test(value);
    const fits = !isProse || /\d/.test(value) || (link.length > 3 && opening !== "`");
    if (isOpen && fits && isSecretValue(binding.secrecy, value)) found.push({ start, end: start + value.length });
    return at;
  }

  const bare = matchAt(BARE_VALUE, text, at)?.[0] ?? "";
  const value = trimBare(bare, binding);
  const end = at + value.length;
  const fits = !isProse || (binding.secrecy === "password" ? /\d/.test(value) && /[a-z]/i.test(value) : false) ||
    (link.length > 3 && looksRandom(value));
  if (fits && isBareSecret(value, text.slice(end, end + 2), binding)) found.push({ start: at, end });
  return value.length > LONG_VALUE ? end : at;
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
    const secrecy = secrecyOf(name);
    if (!secrecy) return end;
    const binding = { name, link, secrecy };
    return binds(text, start, binding) ? readValue(text, end + link.length, binding, found) : end;
  },
};
