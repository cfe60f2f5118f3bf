/** Tokens known by their prefix. Lengths are loose, since providers change them and output gets cut off. */
import { matchAt, type Rule } from "./rule.ts";
import { looksRandom } from "./values.ts";

const PREFIXES = {
  "AI services": "sk- sk_ gsk_ hf_ xai- pplx- r8_ nvapi- fw_ csk- tvly- pcsk_ lsv2_ ABSK",
  "Google": "AIza ya29. GOCSPX- 1//0",
  "Code hosts": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glcbt- ATATT ATBB ATCTT",
  "Registries": "npm_ pypi- rubygems_ dckr_pat_ dckr_oat_ AKCp",
  "Payments": "sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp- shpat_ shpca_ shppa_ shpss_",
  "Hosting": "dop_v1_ doo_v1_ dor_v1_ nfp_ fo1_ fm2_ rnd_ sbp_ sb_secret_ pscale_ pul- HRKU- tskey- LTAI",
  "Vaults": "hvs. hvb. hvr. dp.pt. dp.st. dp.sa. AGE-SECRET-KEY-",
  "Messaging": "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- SG. xkeysib- re_",
  "Other": "PMAK- NRAK- sntrys_ sntryu_ phx_ sqp_ squ_ lin_api_ ntn_ figd_ glsa_ pat-na1- pat-eu1-",
};

/** Not the middle of a word. A URL's `%20` or a colour code may come first. */
const WORD_START = /(?<![A-Za-z0-9_-])|(?<=%[0-9A-F]{2}|\\[nrt]|\[[0-9;]{0,8}[mK]|(?:^|[^\w-])[_-])/y;
const BODY = /[\w-]{16,}/y;
/** For tokens in several parts or in standard base64. */
const WIDE_BODY = /[\w-]{3,}(?:[.+/%][\w+/%-]{8,}){0,6}={0,2}/y;
const WIDE_PREFIXES = ["ya29.", "SG.", "dp.st.", "ABSK", "fm2_", "sntrys_", "xoxd-", "ATATT", "ATCTT"];
/** Names in ordinary code start with these too. */
const PREFIXES_OF_NAMES = [
  "sk_",
  "re_",
  "hf_",
  "fw_",
  "r8_",
  "rnd_",
  "npm_",
  "nfp_",
  "phx_",
  "sbp_",
  "SG.",
  "pypi-",
  "rubygems_",
];

function prefixRule(prefix: string): Rule {
  return {
    keywords: [prefix.toLowerCase()],
    read(text, at, found) {
      if (!text.startsWith(prefix, at) || !matchAt(WORD_START, text, at)) return at;
      const body = matchAt(WIDE_PREFIXES.includes(prefix) ? WIDE_BODY : BODY, text, at + prefix.length)?.[0] ?? "";
      const end = at + prefix.length + body.length;
      if (body.length >= 16 && isTokenBody(prefix, body)) found.push({ start: at, end });
      return end;
    },
  };
}

/** Tells a token from a name such as `npm_config_user_agent` or `sk-spinner-double-bounce`. */
function isTokenBody(prefix: string, body: string): boolean {
  const longestRun = body.split(/[_-]/).reduce((longest, run) => run.length > longest.length ? run : longest);
  if (longestRun.length >= 16 && (/\d.*\d/.test(longestRun) || looksRandom(longestRun))) return true;
  return !PREFIXES_OF_NAMES.includes(prefix) && (longestRun.length >= 20 || /[A-Z]/.test(body));
}

/** One rule for each known prefix. */
export function providerTokenRules(): Rule[] {
  return Object.values(PREFIXES).join(" ").split(" ").map(prefixRule);
}
