/**
 * Builds the executable for every platform into `dist/release`, with checksums. This machine's is compiled ahead of
 * time; the others are bytecode on Bun's runtime for that platform, which comes from npm.
 */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { compile } from "./compile.ts";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"] as const;
const RELEASE = "dist/release";

type Platform = typeof PLATFORMS[number];

/** Downloads Bun for a platform, and gives the path of its executable. */
function fetchRuntime(platform: string, folder: string): string {
  const name = `@oven/bun-${platform.replace("arm64", "aarch64")}@${manifest.devDependencies.bun}`;
  const tarball = execFileSync("npm", ["pack", "--silent", name], { cwd: folder, encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", tarball], { cwd: folder });
  return join(folder, "package/bin/bun");
}

async function build(platform: Platform): Promise<string> {
  const name = `turnbook-${manifest.version}-${platform}`;
  const folder = mkdtempSync(join(tmpdir(), "turnbook-runtime-"));
  try {
    const cross = platform === `${process.platform}-${process.arch}`
      ? undefined
      : { target: `bun-${platform}` as const, executablePath: fetchRuntime(platform, folder) };
    await compile({ outfile: join(RELEASE, name), bytecode: !!cross, cross });
    return name;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

rmSync(RELEASE, { recursive: true, force: true });
const sums: string[] = [];
for (const platform of PLATFORMS) {
  const name = await build(platform);
  sums.push(`${createHash("sha256").update(readFileSync(join(RELEASE, name))).digest("hex")}  ${name}\n`);
}
writeFileSync(join(RELEASE, "SHA256SUMS"), sums.join(""));
process.stdout.write(sums.join(""));
