/**
 * secretlint's recommended preset, loaded only once a text could match it.
 *
 * Its scanners are called directly. Its engine would obey `secretlint-disable` comments in the text, keep profiler
 * marks for every call, and print to stderr when `DEBUG` is set.
 */
import { matchAt, type Rule } from "./rule.ts";
import type { Span } from "./span.ts";
import { isPlaceholder } from "./values.ts";

/** The part of secretlint's rule interface that the preset's scanners use. */
interface Scanner {
  meta: { id: string };
  create(
    context: {
      createTranslator(): (id: string, data: Record<string, string>) => string;
      report(finding: { message: string; range: [number, number] }): void;
    },
    options: object,
  ): { file(source: { content: string }): void };
}

const CREDENTIALS_IN_URL = /:\/\/[^\s:/]{1,256}:[^\s@/]{1,256}@/y;

/**
 * For each scanner, keywords and a pattern from the keyword on that together match at least what it does. Two are left
 * out: `filter-comments` only hides findings, and `gcp` goes by a file's name to report the key that `privatekey` finds.
 */
export function prefilters(): Record<string, [keywords: string[], pattern: RegExp]> {
  return {
    "1password": [["ops_ey"], /ops_ey[\w+/=]{100}/y],
    "anthropic": [["sk-ant-api"], /sk-ant-api[\w-]{90}/y],
    "aws": [["secret"], /secret_?access_?key["']?\s{0,80}(?::|=>?)\s{0,80}["']?[\w/+=]{40}/iy],
    "basicauth": [["://"], CREDENTIALS_IN_URL],
    "cloudflare": [["cfk_", "cfut_", "cfat_"], /cf[a-z]{1,2}_[A-Za-z0-9]{48}/y],
    "database-connection-string": [["://"], CREDENTIALS_IN_URL],
    "databricks": [["dapi"], /dapi[0-9a-fA-F]{32}/y],
    "docker": [["dckr_pat_"], /dckr_pat_[\w-]{27}/y],
    "figma": [["figd_"], /figd_[\w-]{40}/y],
    "github": [["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], /\w{40}|ghs_\d{1,20}_[\w-]{1,1000}\./y],
    "gitlab": [["glpat-"], /glpat-[\w-]{20}/y],
    "grafana": [["glc_", "glsa_"], /[\w+/]{36}/y],
    "groq": [["gsk_"], /gsk_\w{52}/y],
    "hashicorp-vault": [["hvs.", "hvb.", "hvr."], /hv.\.[\w-]{90}/y],
    "huggingface": [["hf_"], /hf_[a-zA-Z]{34}/y],
    "linear": [["lin_api_"], /lin_api_\w{32}/y],
    "notion": [["ntn_"], /ntn_\w{46}/y],
    "npm": [["npm_", "_authtoken=", ":x-oauth-basic@"], /npm_\w{36}(?!\w)|_authToken=[^$]|:x-oauth/y],
    "openai": [["t3blbkfj"], /T3BlbkFJ/y],
    "privatekey": [["-----begin"], /-----BEGIN[A-Z ]{0,9}PRIVATE KEY(?: BLOCK)?-----[\w+/=\s\\]{100}/y],
    "sendgrid": [["sg."], /(?<![A-Za-z])SG\.\w{1,128}\.\w/y],
    "shopify": [["shppa_", "shpca_", "shpat_", "shpss_"], /\w{38}/y],
    "slack": [["xox", "xapp-", "hooks.slack.com/"], /(?:xox[bpaor]|xapp)-\w{1,40}-\w|hooks\.slack\.com\/services\/T/iy],
    "stripe": [["sk_live_", "sk_test_", "rk_live_", "rk_test_"], /\w{32}/y],
    "tailscale": [["tskey-"], /tskey-[a-z]{2,20}-\w{8,40}-\w{16}/y],
    "vercel": [["vcp_", "vci_", "vca_", "vcr_", "vck_"], /vc._[A-Za-z0-9]{20}/y],
  };
}

/** How much of the text around a keyword a scanner gets. No match of the preset starts earlier or is longer. */
const BEFORE = 300;
const LONGEST_MATCH = 1500;
const LONGER_MATCHES: Record<string, number> = { github: 12_100, privatekey: 10_200 };

let scanners: Map<string, Scanner> | undefined;
let wasMissed = false;

/** What `redact` returns with the preset in force. It runs a second time if it turns out to need the preset first. */
export async function withPreset<T>(redact: () => T): Promise<T> {
  wasMissed = false;
  const result = redact();
  if (!wasMissed) return result;
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  scanners = new Map((rules as unknown as Scanner[]).map((scanner) => [scanner.meta.id, scanner]));
  return redact();
}

/** What `redact` returns, or null if it needs the preset and that is not loaded. */
export function unlessPresetNeeded<T>(redact: () => T): T | null {
  wasMissed = false;
  const result = redact();
  return wasMissed ? null : result;
}

/** The secrets that one scanner reports in `content`. */
function scan(scanner: Scanner, content: string): Span[] {
  const spans: Span[] = [];
  scanner.create(
    {
      createTranslator: () => (_id, data) =>
        Object.values(data).find((value) => value.length > 0 && content.includes(value)) ?? "",
      report({ message: reported, range }) {
        // Some scanners give the range of the name before the secret, or take in the rest of the URL or line.
        const secret = /:\/\/[^:/]*:([^@/]+)@/.exec(reported)?.[1] ??
          (reported.startsWith("-----") ? reported : /^[^\s"'`\\]*/.exec(reported)![0]);
        if (isPlaceholder(secret)) return;
        const from = content.indexOf(reported, range[0]);
        const start = secret === reported || !reported.includes(`:${secret}@`)
          ? from
          : content.indexOf(`:${secret}@`, from) + 1;
        spans.push({ start, end: start + secret.length });
      },
    },
    {},
  ).file({ content });
  return spans;
}

/** One rule for each of the preset's scanners. They work only inside {@link withPreset}. */
export function presetRules(): Rule[] {
  return Object.entries(prefilters()).map(([name, [keywords, pattern]]) => ({
    keywords,
    read(text, at, found) {
      if (!matchAt(pattern, text, at)) return at;
      if (!scanners) {
        wasMissed = true;
        return text.length;
      }
      // Twice the longest match, so that the keywords in the first half are settled as well.
      const reach = LONGER_MATCHES[name] ?? LONGEST_MATCH;
      const from = Math.max(0, at - BEFORE);
      const scanner = scanners.get(`@secretlint/secretlint-rule-${name}`)!;
      for (const { start, end } of scan(scanner, text.slice(from, at + 2 * reach))) {
        found.push({ start: from + start, end: from + end });
      }
      return at + reach;
    },
  }));
}
