import type { Rule } from "./rule.ts";
import type { Span } from "./span.ts";

interface Entry {
  keyword: string;
  rule: Rule;
}

/** The low five bits of each of the last three characters, which are the same in upper and lower case. */
function roll(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & 0x7fff;
}

function standsAt(keyword: string, text: string, at: number): boolean {
  for (let i = 0; i < keyword.length; i++) {
    const code = text.charCodeAt(at + i);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== keyword.charCodeAt(i)) return false;
  }
  return true;
}

/**
 * A search that adds to `found` what the rules find in a text, and says whether it met any keyword.
 * It is a loop and not one large pattern because the compiled executable can only interpret patterns.
 */
export function indexRules(rules: readonly Rule[]): (text: string, found: Span[]) => boolean {
  const bucketOfHash = new Uint16Array(0x8000);
  const buckets: Entry[][] = [[]];
  for (const rule of rules) {
    for (const keyword of rule.keywords) {
      const hash = roll(roll(roll(0, keyword.charCodeAt(0)), keyword.charCodeAt(1)), keyword.charCodeAt(2));
      bucketOfHash[hash] ||= buckets.push([]) - 1;
      buckets[bucketOfHash[hash]!]!.push({ keyword, rule });
    }
  }

  return (text, found) => {
    let readUpTo: Map<Rule, number> | undefined;
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
      hash = roll(hash, text.charCodeAt(i));
      const bucket = bucketOfHash[hash]!;
      if (bucket === 0) continue;
      const at = i - 2;
      for (const { keyword, rule } of buckets[bucket]!) {
        if (!standsAt(keyword, text, at)) continue;
        readUpTo ??= new Map();
        if (at >= (readUpTo.get(rule) ?? 0)) readUpTo.set(rule, rule.read(text, at, found));
      }
    }
    return readUpTo !== undefined;
  };
}
