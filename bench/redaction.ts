/**
 * Measures redaction: secrets caught, false hits and speed. Run it with `bun bench/redaction.ts [FOLDER]…`, where each
 * folder holds transcripts without secrets. `--show` prints each false hit.
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createRedactor } from "../adapters/redaction/redactor.ts";
import { CARRIERS, leaks, plantedSecrets, randomStrings } from "../tests/support/planted-secrets.ts";

const { values: options, positionals: folders } = parseArgs({
  options: { show: { type: "boolean" } },
  allowPositionals: true,
});
const root = join(import.meta.dirname, "..");
const redactor = createRedactor([]);

function filesUnder(paths: string[], names: RegExp): string[] {
  return paths.flatMap((path) => readdirSync(path, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && names.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
}

async function reportCaught(): Promise<void> {
  const planted = Array.from({ length: 100 }, (_, seed) => plantedSecrets(seed)).flat();
  const missed: string[] = [];
  for (const { kind, secret, text } of planted) {
    for (const { write, read } of Object.values(CARRIERS)) {
      if (leaks(read(await redactor.jsonLines(write(text))), secret)) missed.push(kind);
    }
  }
  const total = planted.length * Object.keys(CARRIERS).length;
  console.log(`Caught ${total - missed.length}/${total} planted secrets of ${plantedSecrets().length} kinds`);
  if (missed.length > 0) console.log(`  missed: ${[...new Set(missed)].join(", ")}`);
}

async function reportFalseHits(name: string, texts: string[], method: "text" | "jsonLines"): Promise<void> {
  const marks = (text: string) => text.split("[REDACTED]").length - 1;
  let hits = 0;
  for (const text of texts) {
    const redacted = await redactor[method](text);
    if (redacted === text) continue;
    hits += marks(redacted) - marks(text);
    if (!options.show) continue;
    const kept = new Set(redacted.split("\n"));
    for (const line of text.split("\n")) if (!kept.has(line)) console.log(`    ${line.trim().slice(0, 160)}`);
  }
  const megabytes = texts.reduce((sum, text) => sum + text.length, 0) / 1e6;
  console.log(`${name}: ${hits} false hits in ${megabytes.toFixed(1)} MB, ${(hits / megabytes).toFixed(2)} per MB`);
}

/** Times a first call in a fresh process of the compiled form, since a hook never gets a second one. */
function reportSpeed(inputs: Record<string, string>): void {
  const folder = mkdtempSync(join(tmpdir(), "turnbook-redaction-"));
  try {
    const program = join(folder, "redact");
    const source = join(root, "tests/support/redact-file.ts");
    spawnSync(process.execPath, ["build", "--compile", "--aot", "--minify", source, "--outfile", program], {
      cwd: folder,
    });
    for (const [name, input] of Object.entries(inputs)) {
      writeFileSync(join(folder, "input"), input);
      const times = Array.from({ length: input.length > 1e6 ? 3 : 21 }, () => {
        const run = spawnSync(program, [join(folder, "input")], { stdio: ["ignore", "ignore", "pipe"] });
        return Number(run.stderr.toString());
      }).sort((a, b) => a - b);
      const median = times[times.length >> 1]!;
      const rate = (input.length / 1e3 / median).toFixed(0);
      console.log(`${name}: ${median.toFixed(1)} ms (best ${times[0]!.toFixed(1)}), ${rate} MB/s`);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Whole lines, repeated as needed, up to about `size` characters. */
function sized(lines: string, size: number): string {
  const repeated = lines.repeat(Math.ceil(size / lines.length));
  return repeated.slice(0, repeated.indexOf("\n", size - 1) + 1);
}

const { hex, base32, base64, alnum } = randomStrings(1);
const ids = Array.from({ length: 5000 }, () =>
  JSON.stringify({
    uuid: [8, 4, 4, 4, 12].map(hex).join("-"),
    key: `msg_${alnum(24)}:req_${alnum(24)}`,
    text: `commit ${hex(40)} sha256:${hex(64)} sha512-${base64(86)}== toolu_${alnum(24)} ${base32(26)}`,
  }) + "\n").join("");
const packages = [
  "xstate",
  "zod",
  "commander",
  "yaml",
  "fast-check",
  "@types/node",
  "bun-types",
  "undici-types",
];
const code = filesUnder(packages.map((name) => join(root, "node_modules", name)), /(?<!\.test)\.(?:[cm]?js|ts|md)$/);
const transcripts = filesUnder(folders, /\.jsonl$/);

await reportCaught();
await reportFalseHits("Packages' code and manuals", code, "text");
await reportFalseHits(
  "Own source",
  filesUnder(["adapters", "machines"].map((name) => join(root, name)), /\.ts$/),
  "text",
);
await reportFalseHits("Hashes and ids", [ids], "jsonLines");
if (transcripts.length > 0) await reportFalseHits("Transcripts", transcripts, "jsonLines");

const codeLines = code.map((text) => CARRIERS.JSON!.write(text.slice(0, 20_000))).join("");
const clean = transcripts.join("") || codeLines;
reportSpeed({
  "5 KB": sized(clean, 5e3),
  "100 KB": sized(clean, 1e5),
  "100 KB with every kind of secret": sized(clean, 1e5) +
    plantedSecrets().map(({ text }) => CARRIERS.JSON!.write(text)).join(""),
  "2 MB of near misses": ["eyJ", "token=a;", 'secret="', "://a:", "sk-", "\\", "curl ", "password is "]
    .map((miss) => CARRIERS.JSON!.write(miss.repeat(250_000 / miss.length))).join(""),
  "20 MB": sized(clean, 2e7),
  "20 MB of code": sized(codeLines, 2e7),
});
