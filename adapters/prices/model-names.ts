import type { MatchLogic } from "@pydantic/genai-prices";

/** One way to read the name that an agent reports. */
export interface Reading {
  /** The provider that the name's prefix gives, if any. */
  provider?: string;
  name: string;
  /** The name had `-fast` after this, for Anthropic's fast mode. */
  isFast?: boolean;
}

const CONTEXT_SIZE = /\[\d+[km]\]$/;
const EFFORT = /-(minimal|low|medium|high|xhigh|thinking)$/;
const FAST_CLAUDE = /(?<=claude-.+)-fast$/;
const BEDROCK_PREFIX = /^([a-z-]+\.)?anthropic\./;

/** Endings that name a release of a model and not another model, in the order in which they come off. */
const RELEASE_ENDINGS = [
  /(-v\d+)?:\d+$/,
  /[-@](20\d{6}|20\d\d-\d\d-\d\d|\d\d-\d\d|\d\d-20\d\d|0\d\d|\d{4}|latest|default)$/,
  // For other makers, `-v2` is the next model.
  /(?<=claude-.+)-v\d+$/,
  /(?<=-preview)-.+$/,
  /-(preview|exp)$/,
];

/** The readings of a reported name, the most literal first: `mistral-medium` is a model before it is an effort. */
export function readingsOf(reported: string): Reading[] {
  const literal = reported.trim().toLowerCase();
  const readings = spellingsOf(literal);
  if (!FAST_CLAUDE.test(literal)) return readings;
  const usual = spellingsOf(literal.replace(FAST_CLAUDE, ""));
  // For the first models that had the mode, only OpenRouter's entries list its price.
  const dotted = releaseStems(usual.at(-1)!.name).at(-1)!.replace(/(\d)-(\d)$/, "$1.$2");
  return [
    ...readings,
    ...usual.map((reading) => ({ ...reading, isFast: true })),
    { provider: "openrouter", name: `anthropic/${dotted}-fast` },
  ];
}

function spellingsOf(literal: string): Reading[] {
  const plain = literal.replace(CONTEXT_SIZE, "");
  return [...new Set([literal, plain, plain.replace(EFFORT, "")])].flatMap((name) => {
    const [prefix = "", ...path] = name.split("/");
    const last = path.at(-1) ?? name;
    const readings: Reading[] = [];
    if (path.length > 0) readings.push({ name }, { provider: prefix, name: path.join("/") });
    if (BEDROCK_PREFIX.test(last)) readings.push({ provider: "aws", name: last });
    readings.push({ name: last.replace(BEDROCK_PREFIX, "") });
    // Antigravity drops the `-preview` that Google's API has.
    if (last.startsWith("gemini-") && !last.includes("-preview")) readings.push({ name: `${last}-preview` });
    return readings;
  });
}

/** The name, then what is left of it as each release ending (a date, `-latest`, `-preview`) comes off. */
export function releaseStems(name: string): string[] {
  let stem = name;
  return [...new Set([name, ...RELEASE_ENDINGS.map((ending) => stem = stem.replace(ending, ""))])];
}

/** Whether a table's rule accepts a lower-case name. */
export function accepts(rule: MatchLogic, name: string): boolean {
  if ("or" in rule) return rule.or.some((part) => accepts(part, name));
  if ("and" in rule) return rule.and.every((part) => accepts(part, name));
  if ("regex" in rule) return new RegExp(rule.regex).test(name);
  if ("equals" in rule) return name === rule.equals.toLowerCase();
  if ("starts_with" in rule) return name.startsWith(rule.starts_with.toLowerCase());
  if ("ends_with" in rule) return name.endsWith(rule.ends_with.toLowerCase());
  return name.includes(rule.contains.toLowerCase());
}

/**
 * Whether a rule spells out the whole name. Many rules accept any name with a given start, which would price a future
 * `claude-opus-4-10` as `claude-opus-4-1` and `gemini-3.8-flash-lite` as `gemini-3.8-flash`.
 */
export function spellsOut(rule: MatchLogic, name: string): boolean {
  if ("or" in rule) return rule.or.some((part) => spellsOut(part, name));
  if ("and" in rule) return rule.and.some((part) => spellsOut(part, name));
  if ("regex" in rule) return rule.regex.endsWith("$") && accepts(rule, name);
  return Object.values(rule).some((text) => text.toLowerCase() === name);
}
