import { createSecretFinder } from "./find-secrets.ts";
import { unlessPresetNeeded } from "./secretlint.ts";
import { REDACTED, replaceSpans } from "./span.ts";

/**
 * An error's message, redacted at once and without ever throwing. Where the preset would first have to be loaded, each
 * word that it would look at goes.
 */
export function redactMessage(message: string, userPatterns: string[] = []): string {
  try {
    const find = createSecretFinder(userPatterns);
    const redact = (text: string) => unlessPresetNeeded(() => replaceSpans(text, find(text)));
    return redact(message) ?? redact(message.replace(/\S+/g, (word) => redact(word) === null ? REDACTED : word)) ??
      REDACTED;
  } catch {
    return REDACTED;
  }
}
