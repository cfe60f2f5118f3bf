/**
 * Builds the executable for every platform into `dist/release`, with checksums. This machine's is compiled ahead of
 * time; the others are bytecode on Bun's runtime for that platform, which comes from npm.
 */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"];
const RELEASE = "dist/release";

/** Downloads Bun for a platform, and gives the path of its executable. */
function fetchRuntime(platform: string, folder: string): string {
  const name = `@oven/bun-${platform.replace("arm64", "aarch64")}@${manifest.devDependencies.bun}`;
  const tarball = execFileSync("npm", ["pack", "--silent", name], { cwd: folder, encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", tarball], { cwd: folder });
  return join(folder, "package/bin/bun");
}

function build(platform: string): string {
  const name = `turnbook-${manifest.version}-${platform}`;
  const folder = mkdtempSync(join(tmpdir(), "turnbook-runtime-"));
  try {
    const cross = platform === `${process.platform}-${process.arch}`
      ? []
      : ["--bytecode", `--target=bun-${platform}`, `--compile-executable-path=${fetchRuntime(platform, folder)}`];
    execFileSync(process.execPath, ["scripts/build.ts", ...cross, `--outfile=${join(RELEASE, name)}`], {
      stdio: "inherit",
    });
    return name;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

rmSync(RELEASE, { recursive: true, force: true });
mkdirSync(RELEASE, { recursive: true });
const sums = PLATFORMS.map(build)
  .map((name) => `${createHash("sha256").update(readFileSync(join(RELEASE, name))).digest("hex")}  ${name}\n`);
writeFileSync(join(RELEASE, "SHA256SUMS"), sums.join(""));
process.stdout.write(sums.join(""));
