/** Times whole processes, each beside a run of the floor, so that a busy machine moves both. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const BINARY = process.env.TURNBOOK_BINARY ?? resolve(import.meta.dirname, "../dist/turnbook");

/** Everything that the benchmark makes lives here, and goes when it ends. */
export const SCRATCH = mkdtempSync(join(tmpdir(), "turnbook-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

export interface Place {
  cwd: string;
  env: Record<string, string>;
}

export interface Sample {
  ms: number;
  /** The largest resident set among the process and those that it waited for. */
  mb: number;
  stdout: string;
}

/** Runs a command that must succeed. */
export function run(command: string[], { cwd, env }: Place, input = ""): Sample {
  const stdin = Buffer.from(input);
  const start = performance.now();
  const result = Bun.spawnSync(command, { cwd, env, stdin: input ? stdin : "ignore" });
  const ms = performance.now() - start;
  if (!result.success) throw new Error(`${command.join(" ")} failed: ${result.stderr}`);
  return { ms, mb: result.resourceUsage.maxRSS / (process.platform === "darwin" || result.resourceUsage.maxRSS > 1 << 21 ? 1 << 20 : 1024), stdout: result.stdout.toString() };
}

const NOWHERE: Place = { cwd: SCRATCH, env: {} };
const FLOOR = join(SCRATCH, "floor");
writeFileSync(`${FLOOR}.ts`, "");
run([process.execPath, "build", "--compile", "--bytecode", "--minify", `${FLOOR}.ts`, "--outfile", FLOOR], NOWHERE);

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!;
}

/** The samples of one thing. */
export class Series {
  readonly samples: Sample[] = [];
  readonly #floors: number[] = [];

  add(sample: Sample): void {
    this.samples.push({ ...sample, stdout: "" });
    // The first run after other work meets cold caches; the floor is the empty program back to back.
    run([FLOOR], NOWHERE);
    this.#floors.push(run([FLOOR], NOWHERE).ms);
  }

  get median(): number {
    return quantile(this.samples.map(({ ms }) => ms), 0.5);
  }

  get p95(): number {
    return quantile(this.samples.map(({ ms }) => ms), 0.95);
  }

  get peakMb(): number {
    return Math.max(...this.samples.map(({ mb }) => mb));
  }

  get floor(): number {
    return quantile(this.#floors, 0.5);
  }
}

/** Series by name, made on first use. */
export class Results extends Map<string, Series> {
  add(name: string, sample: Sample): void {
    if (!this.has(name)) this.set(name, new Series());
    this.get(name)!.add(sample);
  }
}

/** The floor's own figures. */
export function floorSeries(): Series {
  const series = new Series();
  for (let round = 0; round < 100; round++) series.add(run([FLOOR], NOWHERE));
  return series;
}
