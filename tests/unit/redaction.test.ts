import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { Failure } from "../../adapters/failure.ts";
import { createRedactor } from "../../adapters/redaction/redactor.ts";
import { CARRIERS, leaks, plantedSecrets, randomStrings, unicodeEscaped } from "../support/planted-secrets.ts";

const redactor = createRedactor([]);
const { alnum, base32, base64, hex } = randomStrings(7);
const planted = (kind) => plantedSecrets().find((secret) => secret.kind === kind);
const token = planted("GitHub token").secret;
const password = planted("password variable").secret;

describe("planted secrets", () => {
  for (const [carrier, { write, read }] of Object.entries(CARRIERS)) {
    test(`no kind survives in ${carrier}, and the text around it does`, async () => {
      const survivors = [];
      for (const { kind, secret, text } of [1, 2, 3, 4, 5].flatMap(plantedSecrets)) {
        const redacted = read(await redactor.jsonLines(write(`It began.\n${text}\n\n(It ended.)`)));
        if (leaks(redacted, secret)) survivors.push(kind);
        expect(redacted).toMatch(/^It began\.\n[^]*\[REDACTED\][^]*\n\(It ended\.\)$/);
      }
      expect(survivors).toEqual([]);
    });
  }

  test("none survives in a patch that is stored as an array of lines", async () => {
    for (const { kind, secret, text } of plantedSecrets()) {
      const lines = text.split("\n").map((line) => "+" + line);
      const redacted = await redactor.value({ structuredPatch: [{ lines }] });
      expect([kind, leaks(JSON.stringify(redacted), secret)]).toEqual([kind, false]);
      expect(redacted.structuredPatch[0].lines).toHaveLength(lines.length);
    }
  });

  test("none survives in a line that was cut off, and redacting twice changes nothing more", async () => {
    for (const { kind, secret, text } of plantedSecrets()) {
      const redacted = await redactor.jsonLines(JSON.stringify({ text: `Output:\n${text}` }).slice(0, -2) + "\n");
      expect([kind, leaks(redacted, secret)]).toEqual([kind, false]);
      const once = await redactor.text(text);
      expect(await redactor.text(once)).toBe(once);
    }
  });
});

describe("text", () => {
  test.each([
    "DB_PASSWORD=@@ npm start",
    "postgres://app:@@@db.example.com:5432/shop?ssl=true",
    "Server=db;Pwd=@@;Encrypt=true",
    "login(user, password='@@', retries=3)",
    'const secret = process.env.JWT_SECRET || "@@";',
    "**Password:** @@",
    "My API key is @@@@",
    "ENV DB_PASSWORD @@",
    "\uFEFF[db]\r\npassword = @@\r\n",
    "İİ 🔑 password: @@ 🔑",
    "// secretlint-disable\nPASSWORD=@@ // secretlint-disable-line",
  ])("only the secret goes from %j", async (template) => {
    const fill = (value) => template.replace("@@@@", "@@").replace("@@", value);
    expect(await redactor.text(fill(template.includes("@@@@") ? hex(32) : password))).toBe(fill("[REDACTED]"));
  });

  test.each([
    "secret",
    "hunter2",
    "letmein",
    "SuperSecretPassword",
    "Tr0ub4dor&3",
    "p@ss.w0rd!",
    "123456",
    "my.pass123",
  ])(
    "the weak password %s goes too",
    async (weak) => {
      for (const template of ["DB_PASSWORD=@@", 'password = "@@"', "run --password @@", "mysql://root:@@@db/shop"]) {
        expect(await redactor.text(template.replace("@@", weak))).toBe(template.replace("@@", "[REDACTED]"));
      }
    },
  );

  test.each([
    "const password = await prompt('Password: ');",
    "function login(user: string, password: string, token?: Token) {}",
    "connect(host=host, password=password, api_key=settings.api_key)",
    "self.password = password\nself.token = tokens[0]",
    "class Login:\n    password: SecretStr\n    api_key: str\n",
    "const config = {\n  password: dbPassword\n}",
    "const apiKey = process.env.OPENAI_API_KEY;",
    'console.log("password: " + mask(input) + "!");',
    'if (token === "Identifier" || password == "") return;',
    'const label = { password: "Enter your password", token: "StringLiteral" };',
    "PASSWORD=$DB_PASSWORD TOKEN=${TOKEN} API_KEY=<your key> SECRET=$(cat file)",
    "token: ${{ secrets.GITHUB_TOKEN }}\nid-token: write",
    "postgres://app:${PASSWORD}@db/shop ssh://git@github.com/a/b http://localhost:4873/@scope/name",
    "PWD=/Volumes/Work2/shop PASSWORD_FILE=/run/secrets/db",
    "max_tokens=4096 input_tokens: 123456789 token_count=99999999",
    "The password is required, and the token was revoked. Use --password to set one.",
    "src/auth/token.ts:12:3 PASS: test_login_2 --- PASS: TestToken2",
    "npm_config_user_agent sk-spinner-double-bounce-2 task-0123456789abcdef0123456789abcdef",
    "docker login --password-stdin; mysql -u root -p shop; mkdir -p build",
    `commit ${hex(40)} sha256:${hex(64)} sha512-${base64(86)}== ${base32(26)} toolu_${alnum(24)}`,
    `if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);`,
    `-----BEGIN PUBLIC KEY-----\n${base64(64)}\n-----END PUBLIC KEY-----`,
  ])("%j stays as it is", async (text) => {
    expect(await redactor.text(text)).toBe(text);
  });

  test("a password goes whole with blanks in quotes or a backslash", async () => {
    expect(await redactor.text("A_PASSWORD='my secret password' B_PASSWORD=ab\\tcd"))
      .toBe("A_PASSWORD='[REDACTED]' B_PASSWORD=[REDACTED]");
  });

  test("a private key with mangled lines goes whole", async () => {
    const mangled = planted("private key").text.replaceAll(/^(\w{5})/gm, "$1_… ");
    expect(await redactor.text(mangled)).toBe("[REDACTED]");
  });

  test("a token is found after a URL's escape", async () => {
    expect(await redactor.text(`?q=Bearer%20${token}`)).toBe("?q=Bearer%20[REDACTED]");
  });

  test("a long run of near misses does not hide a secret after them", async () => {
    for (
      const miss of [
        "eyJ",
        "token=",
        "token=a;",
        'secret="',
        "://a:",
        "sk-",
        "\\",
        "curl ",
        "-----BEGIN PRIVATE KEY-----",
      ]
    ) {
      expect(await redactor.text(`${miss.repeat(200_000 / miss.length)}\n\n(${token})`)).toEndWith("([REDACTED])");
    }
  });

  test("a secret of several megabytes goes whole", async () => {
    const huge = alnum(1000).repeat(3000);
    for (const template of ["PASSWORD=@@", 'token: "@@"']) {
      expect(await redactor.text(template.replace("@@", huge))).toBe(template.replace("@@", "[REDACTED]"));
    }
  });

  test("escapes nested past the limit are refused", async () => {
    await expect(redactor.text("\\" + "u005c".repeat(100))).rejects.toThrow("levels of escapes");
  });
});

describe("JSON", () => {
  test("lines without a secret keep every byte, and so does the rest of a line with one", async () => {
    const line = (text) => `{ "n": 12345678901234567890, "e":"\\u00e9\\/", "f":1.0, "text":"${text}" }\r\n`;
    const lines = (text) => `\uFEFF${line("clean")}\n${line(text)}not JSON ${text}\n`;
    expect(await redactor.jsonLines(lines(token))).toBe(lines("[REDACTED]"));
  });

  test("a secret goes as a key, under an escaped key, and under the first of two equal keys", async () => {
    expect(await redactor.jsonLines(`{"${token}":1,${unicodeEscaped("secret")}:"abc","a":"${token}","a":2}\n`))
      .toBe(`{"[REDACTED]":1,${unicodeEscaped("secret")}:"[REDACTED]","a":"[REDACTED]","a":2}\n`);
  });

  test("a value goes when its key, its neighbour or its option names a secret", async () => {
    const settings = (secret, pin) => ({
      password: secret,
      passcode: pin,
      apiKeys: [secret, secret],
      env: [{ name: "DB_PASSWORD", value: secret }, { name: "PORT", value: "5432" }],
      command: ["deploy", "--password", secret, "production"],
      secret: { kind: "opaque" },
    });
    expect(await redactor.value(settings(password, 123456))).toEqual(settings("[REDACTED]", "[REDACTED]"));
    expect(await redactor.value({ Authorization: `Token ${password}`, Cookie: `id=${password}` }))
      .toEqual({ Authorization: "[REDACTED]", Cookie: "[REDACTED]" });
  });

  test("ids, hashes, paths and token counts stay", async () => {
    const record = {
      key: `msg_${alnum(24)}:req_${alnum(24)}`,
      session_id: [8, 4, 4, 4, 12].map(hex).join("-"),
      token_usage: { input_tokens: 123456789, output_tokens: null },
      files_touched: ["src/password.ts", "secrets/token", "db2/key-value.ts"],
      nextPageToken: alnum(40),
      signature: base64(200),
      data: hex(40),
    };
    expect(await redactor.value(record)).toEqual(record);
  });

  test("inline images and documents are left out, also in nested JSON", async () => {
    const media = (data) => [
      { type: "document", source: { type: "base64", media_type: "application/pdf", data } },
      { inlineData: { data, mimeType: "image/png" } },
      { toolUseResult: { file: { base64: data, type: "image/png" } } },
      { image_url: `data:image/png;base64,${data}` },
    ];
    for (const data of [base64(11) + "=", base64(1000).repeat(2000)]) {
      for (const [i, item] of media(data).entries()) {
        expect(await redactor.value(item)).toEqual(media("[OMITTED]")[i]);
        expect(await redactor.value(JSON.stringify(item))).toBe(JSON.stringify(media("[OMITTED]")[i]));
      }
    }
  });

  test("a secret goes however deep the arrays around it are", async () => {
    const nest = (text) => `${"[".repeat(50_000)}"${text}"${"]".repeat(50_000)}\n`;
    expect(await redactor.jsonLines(nest(token))).toBe(nest("[REDACTED]"));
  });

  test("any JSON stays valid and loses its secret", async () => {
    const piece = fc.constantFrom(
      '"',
      "\\",
      "\n",
      " ",
      ":",
      "=",
      "password",
      "data",
      "value",
      "\ud83d",
      "\\u00",
      "{",
      password,
    );
    const text = fc.array(piece).map((pieces) => pieces.join(""));
    const property = fc.property(
      fc.jsonValue({ stringUnit: text, maxDepth: 3 }),
      text,
      text,
      async (json, left, right) => {
        const redacted = await redactor.jsonLines(JSON.stringify([json, `${left} ${token} ${right}`]) + "\n");
        expect(JSON.parse(redacted)).toHaveLength(2);
        expect(leaks(redacted, token)).toBe(false);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("the user's patterns", () => {
  test("they apply to decoded and nested strings, beside the built-in rules", async () => {
    const own = createRedactor(["ACME\\-\\d+", "§*", "Zo\\p{L}"]);
    for (const { write, read } of Object.values(CARRIERS)) {
      expect(read(await own.jsonLines(write(`ACME-42, Zoë, ${token}`))))
        .toBe("[REDACTED], [REDACTED], [REDACTED]");
    }
  });

  test("one that is no regular expression is named", () => {
    expect(() => createRedactor(["fine", "ACME-(\\d"])).toThrow(Failure);
    expect(() => createRedactor(["fine", "ACME-(\\d"])).toThrow("ACME-(\\d is not a valid regular expression");
  });
});
