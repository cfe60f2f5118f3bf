/** Secrets known by their shape or by the syntax around them. */
import { matchAt, patternRule, type Rule } from "./rule.ts";
import { isPlaceholder, looksRandom } from "./values.ts";

function isLiteral(value: string): boolean {
  return !isPlaceholder(value);
}

/** The password in `scheme://user:password@host`, which may itself hold `@` or `/`, or a token in the user's place. */
const urlRule: Rule = {
  keywords: ["://"],
  read(text, at, found) {
    const match = matchAt(
      /:\/\/([^\s:/?#"'`\\]{0,256})(?::(?!\d{1,5}[/?#,])([^\s/"`\\]{1,1024}|[\w+=][\w+/=]{7,100}))?@(?=[\w[$/{])/y,
      text,
      at,
    );
    if (!match) return at;
    const [whole, user = "", password] = match;
    const end = at + whole.length - 1;
    if (password && isLiteral(password)) found.push({ start: end - password.length, end });
    if (user.length >= 20 && !user.includes("@") && looksRandom(user)) {
      found.push({ start: at + 3, end: at + 3 + user.length });
    }
    return end;
  },
};

/** The rules for keys, web tokens, URLs, headers and the options of well-known commands. */
export function credentialFormatRules(): Rule[] {
  return [
    urlRule,
    patternRule(
      ["akia", "asia", "abia", "acca"],
      /(?:AKIA|ASIA|ABIA|ACCA)(?<![A-Z0-9+]{5})[A-Z0-9]{16}(?![A-Za-z0-9])/y,
    ),
    patternRule(["eyj"], /eyJ[\w-]{8,}(?:\.[\w-]*){0,4}/y, (token) => /^[\w-]+\.(?:eyJ|[\w-]*\.[\w-]{8})/.test(token)),
    // "-----BEGIN" in base64, as in a kubeconfig.
    patternRule(
      ["ls0tls1crudjti"],
      /LS0tLS1CRUdJTi[A-Za-z0-9+/]{40,}={0,2}/y,
      (pem) => atob(pem.slice(0, 52)).includes("PRIVATE"),
    ),
    patternRule(["private-lines"], /Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]+\r?\n){1,100})/y),
    patternRule(
      ["authorization"],
      /authorization["']?\]?[ \t]{0,8}[:=,][ \t]{0,8}["'`]?(?:basic|bearer|token|bot|apikey|key|negotiate|ntlm) +([\w.~+/=:|-]{6,})/iy,
      (value) => isLiteral(value) && !/^(?:tokens?|[A-Z]?[a-z]{1,14}\.?|[A-Z_]+)$/.test(value),
    ),
    patternRule(["bearer "], /bearer +([\w.~+/=|-]{16,})/iy, looksRandom),
    patternRule(
      ["basic "],
      /Basic ([A-Za-z0-9+/]{12,}={0,2})(?![\w-])/y,
      (pair) => /^[ -~]+:[ -~]*$/.test(decodeBase64(pair)),
    ),
    patternRule(
      ["cookie"],
      /cookie["']?: ?["']?([\w.-]{1,64}=[^\r\n"'`\\]{8,})/iy,
      (cookies) => /=[\w%.+/-]{12}/.test(cookies),
    ),
    patternRule(
      ["sig=", "signature=", "key="],
      /(?<=[?&;](?:X-Amz-|X-Goog-)?)(?:sig|signature|key)=([\w%+/=-]{20,})/iy,
      looksRandom,
    ),
    patternRule(["hooks.slack.com/"], /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{24,})/iy),
    patternRule(["/api/webhooks/"], /\/api\/webhooks\/\d{15,22}\/([\w-]{40,})/y),
    patternRule([":aa"], /(?<=\d{8}):(AA[\w-]{32,34})(?![\w-])/y),
    patternRule(["key-"], /key-(?<![\w-]{5})[0-9a-f]{32}(?![\w-])/y),
    patternRule([".atlasv1."], /\.atlasv1\.([\w=-]{40,})/y),
    patternRule(
      ["curl "],
      /curl (?:[^\n|;]{0,300}? )?(?:-u ?|--user[ =])["']?[^\s:"']{1,100}:([^\s"'`\\]+)/y,
      isLiteral,
    ),
    patternRule(
      ["mysql", "mariadb"],
      /(?:mysql|mariadb)\w{0,8} (?:[^\n|;]{0,200}? )?-p["']?([^\s"'`\\]{3,})/y,
      isLiteral,
    ),
    patternRule(
      ["sshpass ", "docker login ", "redis-cli "],
      /(?:sshpass -p ?|docker login (?:[^\n|;]{0,200}? )?-p |redis-cli (?:[^\n|;]{0,200}? )?-a )["']?([^\s"'`\\]+)/y,
      isLiteral,
    ),
    patternRule(
      ["identified ", "password '"],
      /(?:identified (?:with \w{1,40} )?by|(?<=(?:with|encrypted|login) )password) '([^'\n]{3,200})(?=')/iy,
      isLiteral,
    ),
    patternRule(
      ["login "],
      /login \S{1,100}\s{1,20}password (?<=machine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password )([^\s"\\]+)/y,
      isLiteral,
    ),
  ];
}

function decodeBase64(encoded: string): string {
  return Buffer.from(encoded, "base64").toString("latin1");
}
