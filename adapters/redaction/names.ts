import { isLocation, isPlaceholder, looksRandom, SAMPLE } from "./values.ts";

/**
 * What a name says about its value. A `password` can be anything and a `key` any one word. A `token` may as well be a
 * lexer's, so it is never a plain word, and under a `hint` only a value that looks generated is a secret.
 */
export type Secrecy = "password" | "key" | "token" | "hint";

/** Every name with a {@link Secrecy} holds one of these. */
export const NAME_KEYWORDS = ["pass", "pwd", "secret", "token", "key", "credential", "auth", "_pat"];

const PASSWORD = /(?:password|passwd|pass ?phrase|passcode|secret|sshpass|requirepass|storepass)$/;
const SHORT_PASSWORD =
  /(?:^pwd|(?:db|sql|pg|redis|smtp|mail|ftp|admin|root|user|auth|default|database) ?(?:pass|pwd))$/;
const KEY = /(?:api|secret|private|signing|encryption|master|license|hmac|jwt) ?key$/;
const ACCESS_TOKEN = /(?:api|access|auth|refresh|bearer|bot|secret|private) ?token$/;
const TOKEN = /(?:token|(?:access|account|auth|app|subscription|client|service|role|shared) ?key)$/;
const SEVERAL = /(?:password|secret|api ?key|(?:access|api|auth) token)s$/;
const MENTION =
  /passw(?:or)?d|secret|(?:api|access) ?key|(?:^| )(?:token|credentials?|auth|authorization|pass|pwd)(?: |$)/;
/** Endings that say which of several secrets it is, or how it is written. */
const VARIANT = /(?: (?:\d+|prod|production|staging|dev|test|live|old|new|value|base|b|hex|data|plain|confirmation))+$/;
/** Endings of names that describe a secret without holding it. */
const ABOUT =
  / (?:ids?|uuid|file|path|dir|url|uri|endpoint|names?|arn|type|hash|sha|digest|count|limit|usage|at|time|ref|version|regex|re|pattern|chars|method|mode|provider|stdin)$/;
const NOT_A_CREDENTIAL =
  /(?:^| )(?:(?:public|pub|publishable|cache|primary|foreign|partition|sort|idempotency|gpg) key|(?:page|next|continuation|cancel|cancellation|progress|sync|max) token)$|^(?:has|is|use|no) /;

/** What a variable, option, header or JSON key of this name holds, or null for an ordinary name. */
export function secrecyOf(name: string): Secrecy | null {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).join(" ").toLowerCase().replace(VARIANT, "");
  if (ABOUT.test(words) || NOT_A_CREDENTIAL.test(words)) return null;
  if (PASSWORD.test(words) || SHORT_PASSWORD.test(words)) return "password";
  const isVariable = name.includes("_") && name === name.toUpperCase();
  if (KEY.test(words) || ACCESS_TOKEN.test(words) || (isVariable && words.endsWith(" pass"))) return "key";
  if (TOKEN.test(words) || SEVERAL.test(words) || name === "pass") return "token";
  return MENTION.test(words) || (isVariable && / (?:key|pat)$/.test(words)) ? "hint" : null;
}

/** The name of a variable, field or header, where a program says where to find the key. */
const NAME_OF_KEY =
  /^(?:[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)|(?:x-)?(?:api|access|auth|refresh|private|secret)[-_]?(?:[kK]ey|[tT]oken))$/;
/** A form's label or message. */
const ABOUT_A_PASSWORD = /^(?:(?:new-|current-)?[pP]assword|(?=[A-Z]\D* )\D*\b[pP]ass(?:word|phrase)s?\b\D*)$/;

/** Whether a literal value is a secret, given the secrecy of its name. */
export function isSecretValue(secrecy: Secrecy, whole: string): boolean {
  const value = whole.slice(0, SAMPLE);
  if (value.length < 3 || isPlaceholder(value) || isLocation(value) || NAME_OF_KEY.test(value)) return false;
  if (secrecy !== "password" && /^\d+\.[\d.]+$/.test(value)) return false;
  switch (secrecy) {
    case "password":
      return !ABOUT_A_PASSWORD.test(value);
    case "key":
      return value.length >= 6 && !value.includes(" ");
    case "token":
      return value.length >= 8 && !/\s/.test(value) && (/\d/.test(value) || looksRandom(value));
    case "hint":
      return value.length >= 16 && /^[\w+/=.~:-]+$/.test(value) && looksRandom(value);
  }
}
