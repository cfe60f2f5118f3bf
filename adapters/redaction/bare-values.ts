/** Unquoted values, where a password has to be told from code and prose. */
import { isSecretValue, type Secrecy } from "./names.ts";
import { matchAt } from "./rule.ts";
import { isLocation, isPlaceholder, looksRandom, SAMPLE } from "./values.ts";

/** A secret-sounding name and what ties a value to it. */
export interface Binding {
  name: string;
  secrecy: Secrecy;
  /** The text between the name and the value. */
  link: string;
  /** A few characters before the name. */
  before: string;
}

/** Both end before an escape, which the next level of unescaping reads properly. */
const VALUE_START = /(?:[^\s"'`\\]|\\(?![\s"'\\/nru])){0,200}/y;
const VALUE_REST = /[^\s"'`\\]*/y;

const CALL_OR_INDEX =
  /^[!&*]?(?:[A-Za-z_$]+\d{0,2}|[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*){1,8})(?:!|->)?[([<{]/;
const MEMBER = /^[!&*+-]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$#][\w$]*){1,8}[!:.]?$/;
const OTHER_CODE = /^(?:[([{/<:]|\d+<<|[\d.]{1,3}$|0x\w{1,10}$|(?:Uint|Int)\d+\w*$|[A-Za-z_]+\$\d$|[A-Za-z_$]+[,;|)])/;
const TYPE_OR_KEYWORD =
  /^(?:str|text|bytes|int|number|bool|boolean|any|unknown|object|void|never|char|varchar|await|new|function|async|this|self|typeof|value|inherit|write|read|\w*(?:Str|String|Type|Field|Input|Buffer|Like|Key))$/;
const WORD = /^[!&*]?[A-Za-z_$-]+[.:?]?$/;

/** `NAME=value`, as in a shell or a `.env` file. */
function isVariable({ name, link }: Binding): boolean {
  return name === name.toUpperCase() && link === "=";
}

/** The value at `at`, without the punctuation around it and the next pair of a query or a connection string. */
export function readBareValue(text: string, at: number): string {
  let value = matchAt(VALUE_START, text, at)![0];
  const nextPair = /[;&,][A-Za-z_][\w-]+=(?!=|$)|<\/|;(?:User|Initial|Data)$/;
  if (value.length === SAMPLE && !nextPair.test(value)) value += matchAt(VALUE_REST, text, at + SAMPLE)![0];
  let end = value.search(nextPair);
  if (end < 0) end = value.length;
  while (end > 0 && ",;)}]".includes(value[end - 1]!)) end--;
  return value.slice(0, end);
}

/** Whether an unquoted value is a secret. `following` is the two characters after it. */
export function isBareSecret(whole: string, following: string, binding: Binding): boolean {
  const value = whole.slice(0, SAMPLE);
  const { secrecy, link } = binding;
  if (/^(?:process\.env|os\.(?:environ|getenv)|import\.meta)/.test(value)) return false;
  if (isPlaceholder(value) || isPlaceholder(value + following.slice(0, 1))) return false;
  if (isVariable(binding) && secrecy === "token") return value.length >= 8 && !isLocation(value);
  if (!isSecretValue(secrecy, value)) return false;
  if (isVariable(binding) || link === ">") return true;

  if (CALL_OR_INDEX.test(value) || TYPE_OR_KEYWORD.test(value)) return false;
  if (MEMBER.test(value)) return /\d{3}$/.test(value) || (value.length >= 20 && /\d/.test(value) && looksRandom(value));
  if (OTHER_CODE.test(value)) return /^[\w+/=]{20,}$/.test(value) && looksRandom(value);
  return !WORD.test(value) || (value.length >= 16 && looksRandom(value)) || isPasswordWord(value, following, binding);
}

/** A plain word is a password in an option, a query and a configuration file, and a variable or prose elsewhere. */
function isPasswordWord(word: string, following: string, { name, secrecy, link, before }: Binding): boolean {
  const endsLine = /^(?:\r?\n|$)/.test(following);
  if (name.startsWith("--")) return !/^[A-Z_]+$/.test(word) && (link === "=" || endsLine || following === " -");
  if (
    secrecy === "token" ||
    /^(?:[a-z_]*|[a-z]+[A-Z]\w*)(?:[_A-Z]|^)(?:[pP]?ass(?:wor)?d|[sS]?ecret|[kK]?ey|[tT]?oken)$/.test(word)
  ) {
    return false;
  }
  if (link === "=") return !/^[,)]/.test(following) && !before.endsWith(".");
  const startsLine = /(?:^|[\n\t→+-]) *$/.test(before);
  return endsLine &&
    (link === ": " ? /^[A-Za-z]/.test(word) : startsLine && link === " = " && /^[a-z]{6,}$/.test(word));
}
