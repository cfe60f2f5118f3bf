import { Failure } from "../failure.ts";
import { credentialFormatRules } from "./credential-formats.ts";
import { mayHideKeywords, unescapeOnce } from "./escapes.ts";
import { inlineMediaRules } from "./inline-media.ts";
import { indexRules } from "./keyword-index.ts";
import { namedValueRule } from "./named-values.ts";
import { privateKeyRule } from "./private-keys.ts";
import { providerTokenRules } from "./provider-tokens.ts";
import { presetRules } from "./secretlint.ts";
import type { Span } from "./span.ts";
import { compileUserPatterns } from "./user-patterns.ts";

/** Each level of JSON inside a string doubles its backslashes, so real text stays far below this. */
const DEEPEST_ESCAPING = 24;

/** Lists the parts of a text that must not be stored. */
export type SecretFinder = (text: string) => Span[];

let searchRules: ReturnType<typeof indexRules> | undefined;

/** A finder that applies every rule and the user's patterns to a text, and again under each level of its escapes. */
export function createSecretFinder(userPatterns: readonly string[]): SecretFinder {
  const searchUserPatterns = compileUserPatterns(userPatterns);

  function find(text: string, depth: number): Span[] {
    if (depth > DEEPEST_ESCAPING) {
      throw new Failure(`cannot redact a text with more than ${DEEPEST_ESCAPING} levels of escapes, so it is left out`);
    }
    searchRules ??= indexRules([
      ...inlineMediaRules,
      ...providerTokenRules(),
      ...credentialFormatRules(),
      privateKeyRule,
      namedValueRule,
      ...presetRules(),
    ]);
    const found: Span[] = [];
    const metKeyword = searchRules(text, found);
    if (userPatterns.length > 0) searchUserPatterns(text, found);

    const mayHoldMore = mayHideKeywords(text) || ((metKeyword || userPatterns.length > 0) && text.includes("\\"));
    const unescaped = mayHoldMore ? unescapeOnce(text) : null;
    return unescaped ? found.concat(find(unescaped.text, depth + 1).map(unescaped.original)) : found;
  }
  return (text) => find(text, 0);
}
