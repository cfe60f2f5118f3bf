import { isLocation, isPlaceholder, looksRandom } from "./values.ts";

/**
 * What a name says about its value: a `password` can be anything, a `token` is never a plain word, and under a `hint`
 * only a value that looks generated is a secret.
 */
export type Secrecy = "password" | "token" | "hint";

/** Every name with a {@link Secrecy} holds one of these. */
export const NAME_KEYWORDS = ["pass", "pwd", "secret", "token", "key", "credential", "auth", "_pat"];

const PASSWORD = /(?:password|passwd|pass ?phrase|passcode|secret|sshpass|requirepass|storepass)$/;
const SHORT_PASSWORD =
  /(?:^pwd|(?:db|sql|pg|redis|smtp|mail|ftp|admin|root|user|auth|default|database) ?(?:pass|pwd))$/;
const KEY =
  /(?:api|access|secret|private|signing|encryption|master|license|account|auth|app|subscription|client|service|role|hmac|jwt|shared) ?key$/;
const MENTION =
  /passw(?:or)?d|secret|(?:api|access) ?key|(?:^| )(?:token|credentials?|auth|authorization|pass|pwd)(?: |$)/;
/** Endings that say which of several secrets it is, or how it is written. */
const VARIANT = /(?: (?:\d+|prod|production|staging|dev|test|live|old|new|value|base|b|hex|data|plain|confirmation))+$/;
/** Endings of names that describe a secret without holding it. */
const ABOUT =
  / (?:ids?|uuid|file|path|dir|url|uri|endpoint|name|names|arn|type|hash|sha|digest|count|limit|usage|at|time|ref|version|regex|re|pattern|chars|method|mode|provider|basis)$/;
const NOT_A_CREDENTIAL =
  /(?:^| )(?:public|pub|publishable|cache|primary|foreign|partition|sort|idempotency|storage|gpg|page|next|continuation|cancel|cancellation|progress|sync|max|has|is|use) (?:\w+ )?(?:key|token|password|secret)$/;

/** What a variable, option, header or JSON key of this name holds, or null for an ordinary name. */
export function secrecyOf(name: string): Secrecy | null {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).join(" ").toLowerCase().replace(VARIANT, "");
  if (ABOUT.test(words) || NOT_A_CREDENTIAL.test(words)) return null;
  if (PASSWORD.test(words) || SHORT_PASSWORD.test(words)) return "password";
  const isVariable = name.includes("_") && name === name.toUpperCase();
  if (isVariable && words.endsWith(" pass")) return "token";
  if (KEY.test(words) || words.endsWith("token")) return "token";
  if (/(?:password|secret|api ?key|(?:access|api|auth) token)s$/.test(words)) return "token";
  return MENTION.test(words) || (isVariable && / (?:key|pat)$/.test(words)) ? "hint" : null;
}

/** Whether a literal value is a secret, given the secrecy of its name. */
export function isSecretValue(secrecy: Secrecy, value: string): boolean {
  if (value.length < 3 || isPlaceholder(value) || isLocation(value)) return false;
  if (secrecy === "hint") return value.length >= 16 && /^[\w+/=.~:-]+$/.test(value.slice(0, 200)) && looksRandom(value);
  if (secrecy === "token") return value.length >= 8 && !/\s/.test(value) && (/\d/.test(value) || looksRandom(value));
  // A label or message about the password: "Enter your password", "current-password".
  return !(/pass(?:word|phrase)|secret/i.test(value) && /^(?:[A-Za-z]+|.* .*|(?:new|current)-password)$/.test(value) &&
    /^(?:pass(?:word|phrase)|secret)$|[ -]/i.test(value));
}
