/** Made-up secrets in realistic surroundings, built from a seed so that the tree holds none. */

/** One secret in a text. */
export interface PlantedSecret {
  kind: string;
  /** The part that must not survive redaction. It is one line and reads the same inside a JSON string. */
  secret: string;
  /** The secret as a prompt or a tool's output would show it. */
  text: string;
}

const DIGITS = "0123456789";
const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const ALPHANUMERIC = LOWER + UPPER + DIGITS;

/** Seeded random strings in the alphabets that tokens and ids use. */
export function randomStrings(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const from = (alphabet: string) => (length: number) =>
    Array.from({ length }, () => {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      return alphabet[(state >>> 8) % alphabet.length];
    }).join("");
  return {
    digits: from(DIGITS),
    lower: from(LOWER),
    letters: from(LOWER + UPPER),
    hex: from(DIGITS + "abcdef"),
    base32: from(UPPER + "234567"),
    alnum: from(ALPHANUMERIC),
    urlSafe: from(ALPHANUMERIC + "_-"),
    base64: from(ALPHANUMERIC + "+/"),
  };
}

/** One secret of every kind. The same seed gives the same secrets. */
export function plantedSecrets(seed = 1): PlantedSecret[] {
  const { digits, lower, letters, hex, base32, alnum, urlSafe, base64 } = randomStrings(seed);
  const password = () => lower(5) + digits(2) + alnum(7);
  const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const uuid = () => [8, 4, 4, 4, 12].map(hex).join("-");
  const armour = (edge: string, type: string) =>
    `-----${edge} ${type}PRIVATE KEY${type === "PGP " ? " BLOCK" : ""}-----`;
  const keyLines = (count: number) => Array.from({ length: count }, () => base64(64)).join("\n");

  // No name stands near these, so only their own shape gives them away.
  const tokens: Record<string, string> = {
    "AWS access key id": "AKIA" + base32(16),
    "AWS temporary key id": "ASIA" + base32(16),
    "Google API key": "AIza" + urlSafe(35),
    "Google access token": "ya29." + urlSafe(120),
    "Google client secret": "GOCSPX-" + urlSafe(28),
    "Anthropic API key": `sk-ant-api03-${urlSafe(93)}AA`,
    "Anthropic OAuth token": `sk-ant-oat01-${urlSafe(95)}`,
    "OpenAI project key": `sk-proj-${urlSafe(74)}${btoa("OpenAI")}${urlSafe(73)}A`,
    "OpenRouter key": "sk-or-v1-" + hex(64),
    "DeepSeek key": "sk-" + hex(32),
    "Groq key": "gsk_" + alnum(52),
    "xAI key": "xai-" + alnum(80),
    "Hugging Face token": "hf_" + letters(34),
    "GitHub token": "ghp_" + alnum(36),
    "GitHub app token": "ghs_" + alnum(36),
    "GitHub fine-grained token": `github_pat_${alnum(22)}_${alnum(59)}`,
    "GitLab token": "glpat-" + urlSafe(20),
    "npm token": "npm_" + alnum(36),
    "PyPI token": "pypi-" + urlSafe(150),
    "Docker token": "dckr_pat_" + urlSafe(27),
    "Stripe key": "sk_live_" + alnum(24),
    "Stripe webhook secret": "whsec_" + alnum(32),
    "Shopify token": "shpat_" + hex(32),
    "Slack token": `xoxb-${digits(12)}-${digits(13)}-${alnum(24)}`,
    "SendGrid key": `SG.${alnum(22)}.${alnum(20)}-${alnum(22)}`,
    "Mailgun key": "key-" + hex(32),
    "DigitalOcean token": "dop_v1_" + hex(64),
    "Vault token": "hvs." + urlSafe(95),
    "Vercel token": "vcp_" + alnum(56),
    "Databricks token": "dapi" + hex(32),
    "Figma token": "figd_" + urlSafe(40),
    "Linear key": "lin_api_" + alnum(40),
    "Notion token": "ntn_" + digits(11) + alnum(35),
    "Grafana cloud token": "glc_" + base64(80),
    "Grafana service token": `glsa_${alnum(32)}_${hex(8)}`,
    "1Password token": "ops_" + btoa(JSON.stringify({ secretKey: alnum(102) })),
    "Cloudflare token": `cfut_${alnum(40)}${hex(8)}`,
    "Tailscale key": `tskey-auth-${alnum(17)}-${alnum(33)}`,
    "GitHub installation token": `ghs_${digits(7)}_${alnum(9)}-${alnum(26)}.${urlSafe(3500)}.${urlSafe(86)}`,
    "age key": "AGE-SECRET-KEY-1" + base32(58),
    "JWT": `${encode({ alg: "HS256" })}.${encode({ sub: digits(9) })}.${urlSafe(43)}`,
  };

  const inContext: Record<string, [secret: string, surround: (secret: string) => string]> = {
    "AWS secret key": [base64(39) + "A", (s) => `[default]\naws_secret_access_key = ${s}\nregion = eu-west-1`],
    "AWS session token": [base64(200), (s) => `export AWS_SESSION_TOKEN=${s}`],
    "Azure storage key": [base64(86), (s) => `AccountName=shop;AccountKey=${s}==;EndpointSuffix=core.windows.net`],
    "Azure signed URL": [alnum(43), (s) => `https://shop.blob.example.com/a?sv=2024-11-04&sig=${s}%3D`],
    "private key": [base64(64), (s) => `${armour("BEGIN", "")}\nMI${keyLines(3)}\n${s}\nAb==\n${armour("END", "")}`],
    "encrypted private key": [
      base64(64),
      (s) =>
        `${armour("BEGIN", "RSA ")}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${hex(32)}\n\n${s}\n${
          armour("END", "RSA ")
        }`,
    ],
    "PGP private key": [
      base64(64),
      (s) => `${armour("BEGIN", "PGP ")}\n\n${keyLines(2)}\n${s}\n=${alnum(4)}\n${armour("END", "PGP ")}`,
    ],
    "private key without its end": [base64(30), (s) => `${armour("BEGIN", "OPENSSH ")}\n${keyLines(2)}\n${s}`],
    "private key without its start": [
      base64(64),
      (s) => `${s}\n${keyLines(2)}\n${base64(10)}==\n${armour("END", "EC ")}`,
    ],
    "private key in a numbered listing": [
      base64(64),
      (s) => `     1\t${armour("BEGIN", "RSA ")}\n     2\t${keyLines(1)}\n     3\t${s}`,
    ],
    "private key in a diff": [base64(64), (s) => `+${armour("BEGIN", "RSA ")}\r\n+${keyLines(1)}\r\n+${s}\r\n`],
    "private key in grep's output": [
      base64(64),
      (s) => `id.pem:1:${armour("BEGIN", "")}\nid.pem-2-${keyLines(1)}\nid.pem-3-${s}\n`,
    ],
    "service account file": [
      base64(64),
      (s) =>
        JSON.stringify({
          type: "service_account",
          private_key: `${armour("BEGIN", "")}\nMI${keyLines(2)}\n${s}\n${armour("END", "")}\n`,
        }),
    ],
    "private key in a kubeconfig": [
      base64(120),
      (s) => `client-key-data: ${btoa(armour("BEGIN", "RSA ") + "\nM")}${s}`,
    ],
    "password variable": [password(), (s) => `DB_PASSWORD=${s}`],
    "bare password variable": [password(), (s) => `Use PASSWORD=${s} to log in.`],
    "password of letters": [lower(10), (s) => `PGPASSWORD=${s} psql -h db`],
    "password with symbols": [`${alnum(4)}#$%&(${alnum(4)}!`, (s) => `export SMTP_PASS='${s}'`],
    "passphrase with blanks": [`${lower(6)} ${lower(5)} ${lower(7)}`, (s) => `passphrase = "${s}"`],
    "password in YAML": [lower(12), (s) => `db:\n  password: ${s}\n  port: 5432`],
    "password in a manifest": [password(), (s) => `- name: DB_PASSWORD\n  value: ${s}`],
    "password in JSON": [password(), (s) => `{"user": "app", "password": "${s}"}`],
    "password in XML": [password(), (s) => `<server><password>${s}</password></server>`],
    "password in code": [password(), (s) => `const dbPassword: string = "${s}";`],
    "password in prose": [password(), (s) => `The staging password is ${s}, try again.`],
    "password in coloured output": [password(), (s) => `DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=${s}`],
    "password in a connection string": [password(), (s) => `Server=db;User Id=sa;Password=${s};Encrypt=true`],
    "password in SQL": [password(), (s) => `CREATE USER app IDENTIFIED BY '${s}';`],
    "password in netrc": [lower(12), (s) => `machine example.com login app password ${s}`],
    "password as a default": [password(), (s) => `password = os.environ.get("DB_PASSWORD", "${s}")`],
    "API key in hex": [hex(32), (s) => `client = Client(api_key="${s}")`],
    "API key as a UUID": [uuid(), (s) => `HEROKU_API_KEY=${s}`],
    "key variable": [alnum(32), (s) => `MAPS_KEY=${s}`],
    "framework secret": [hex(128), (s) => `secret_key_base: ${s}`],
    "token in a query": [alnum(32), (s) => `GET /v1/me?access_token=${s}&fields=id`],
    "npmrc token": [uuid(), (s) => `//registry.example.com/:_authToken=${s}`],
    "Docker login": [btoa(`app:${password()}`), (s) => `{"auths":{"registry.example.com":{"auth":"${s}"}}}`],
    "Postgres URL": [password(), (s) => `postgres://app:${s}@db.example.com:5432/shop`],
    "MySQL URL": [password(), (s) => `jdbc:mysql://root:${s}@localhost/shop`],
    "MongoDB URL": [`${alnum(6)}@${alnum(6)}`, (s) => `mongodb+srv://app:${s}@cluster.example.com/shop`],
    "Redis URL": [password(), (s) => `redis://:${s}@cache:6379/0`],
    "URL with a slash in its password": [`${letters(8)}/${alnum(8)}`, (s) => `amqp://app:${s}@queue.example.com/jobs`],
    "web URL with a password": ["test" + password(), (s) => `https://admin:${s}@example.com/repo.git`],
    "web URL with a token": [hex(40), (s) => `https://${s}:x-oauth-basic@github.com/shop/app.git`],
    "Slack webhook": [alnum(24), (s) => `https://hooks.slack.com/services/T${base32(8)}/B${base32(8)}/${s}`],
    "Discord webhook": [urlSafe(68), (s) => `https://discord.com/api/webhooks/${digits(18)}/${s}`],
    "Telegram bot token": ["AA" + urlSafe(33), (s) => `https://api.telegram.org/bot${digits(10)}:${s}/getMe`],
    "bearer header": [alnum(40), (s) => `curl -H "Authorization: Bearer ${s}" https://example.com`],
    "basic header": [btoa(`app:${password()}`), (s) => `Authorization: Basic ${s}`],
    "API key header": [alnum(32), (s) => `curl -H 'X-Api-Key: ${s}' https://example.com`],
    "cookie header": [hex(32), (s) => `Cookie: theme=dark; session=${s}`],
    "password option": [password(), (s) => `deploy --user app --password ${s} --force`],
    "token option": [alnum(24), (s) => `deploy --token=${s}`],
    "curl's user option": [password(), (s) => `curl -s -u app:${s} https://example.com`],
    "mysql's password option": [password(), (s) => `mysql -u root -p${s} shop`],
    "sshpass's password option": [password(), (s) => `sshpass -p '${s}' ssh app@example.com`],
  };

  return [
    ...Object.entries(tokens).map(([kind, secret]) => ({ kind, secret, text: `Try ${secret} instead.` })),
    ...Object.entries(inContext).map(([kind, [secret, surround]]) => ({ kind, secret, text: surround(secret) })),
  ];
}

/** A JSON string literal with every character written as a `\u` escape. */
export function unicodeEscaped(text: string): string {
  return `"${text.replace(/[^]/g, (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0"))}"`;
}

/** The ways in which a transcript line can carry a text, each with the way to read it back. */
export const CARRIERS: Record<string, { write(text: string): string; read(line: string): string }> = {
  "plain text": { write: (text) => text + "\n", read: (line) => line.slice(0, -1) },
  "JSON": { write: (text) => JSON.stringify({ text }) + "\n", read: (line) => JSON.parse(line).text },
  "escaped JSON": { write: (text) => `{"text":${unicodeEscaped(text)}}\n`, read: (line) => JSON.parse(line).text },
  "nested JSON": {
    write: (text) => JSON.stringify({ output: JSON.stringify({ body: JSON.stringify({ text }) }) }) + "\n",
    read: (line) => JSON.parse(JSON.parse(JSON.parse(line).output).body).text,
  },
  "escaped nested JSON": {
    write: (text) => JSON.stringify({ output: `{"text":${unicodeEscaped(text)}}` }) + "\n",
    read: (line) => JSON.parse(JSON.parse(line).output).text,
  },
};

/** Whether any ten characters in a row of the secret are left in the text. */
export function leaks(text: string, secret: string): boolean {
  for (let at = 0; at === 0 || at + 10 <= secret.length; at++) {
    if (text.includes(secret.slice(at, at + 10))) return true;
  }
  return false;
}
