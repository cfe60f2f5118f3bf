/** Times whole processes, each beside a run of the floor, so that a busy machine moves both. */
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { installExecutable } from "../scripts/compile.ts";

/** Everything that the benchmark makes lives here, and goes when it ends. */
export const SCRATCH = mkdtempSync(join(tmpdir(), "turnbook-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

export const BINARY = join(SCRATCH, "turnbook");

export interface Place {
  cwd: string;
  env: Record<string, string>;
}

export interface Sample {
  /** NaN in a round that measures only memory. */
  ms: number;
  /** The largest resident set among the process and those that it waited for; null in a round that is only timed. */
  mb: number | null;
  stdout: string;
}

/** A child's own figure for its peak memory starts at its parent's, so GNU time stands between the two. */
const GNU_TIME = Bun.spawnSync(["/bin/sh", "-c", "/usr/bin/time -f %M true"]).success
  ? ["/usr/bin/time", "-f", "%M"]
  : null;

let weighs = false;
let times = true;

/** Runs a command that must succeed. */
export function run(command: string[], { cwd, env }: Place, input = ""): Sample {
  const stdin = input ? Buffer.from(input) : "ignore";
  const start = performance.now();
  const { success, stdout, stderr } = Bun.spawnSync(weighs ? [...GNU_TIME!, ...command] : command, { cwd, env, stdin });
  const ms = times ? performance.now() - start : NaN;
  if (!success) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  return {
    ms,
    mb: weighs ? Number(stderr.toString().trim().split("\n").at(-1)) / 1024 : null,
    stdout: stdout.toString(),
  };
}

/** Runs `work` this many times. Every fifth round measures memory instead of time. */
export function rounds(count: number, work: (round: number) => void): void {
  for (let round = 0; round < count; round++) {
    weighs = GNU_TIME !== null && round % 5 === 4;
    times = !weighs;
    work(round);
  }
  [weighs, times] = [false, true];
}

/** Runs work that can be done only once, and is slow enough to be timed and weighed together. */
export function once(work: () => void): void {
  weighs = GNU_TIME !== null;
  work();
  weighs = false;
}

const NOWHERE: Place = { cwd: SCRATCH, env: {} };
const FLOOR = join(SCRATCH, "floor");
writeFileSync(`${FLOOR}.ts`, "");
run([process.execPath, "build", "--compile", "--bytecode", "--minify", `${FLOOR}.ts`, "--outfile", FLOOR], NOWHERE);

installFastestCopy(FLOOR, FLOOR);
installFastestCopy(process.env.TURNBOOK_BINARY ?? resolve(import.meta.dirname, "../dist/turnbook"), BINARY);
if (process.env.BENCH_REREAD) {
  run(["/bin/sync"], NOWHERE);
  for (const file of [FLOOR, BINARY]) run(["/bin/dd", `if=${file}`, "iflag=nocache", "count=0"], NOWHERE);
}

/** A copy that lands in small pages of the page cache starts a fifth slower, and a slow floor would flatter every ratio. */
function installFastestCopy(from: string, to: string): void {
  const copies = [1, 2, 3, 4].map((number) => ({ file: `${to}-${number}`, times: [] as number[] }));
  for (const { file } of copies) installExecutable(from, file);
  for (let round = 0; round < 30; round++) {
    for (const { file, times } of copies) times.push(timeStart(file, "--version"));
  }
  const [fastest, ...others] = copies.toSorted((a, b) => quantile(a.times, 0.5) - quantile(b.times, 0.5));
  renameSync(fastest!.file, to);
  for (const { file } of others) rmSync(file);
}

/** Without pipes, whose cost would flatter every ratio. */
function timeStart(...command: string[]): number {
  const start = performance.now();
  Bun.spawnSync(command, { ...NOWHERE, stdio: ["ignore", "ignore", "ignore"] });
  return performance.now() - start;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!;
}

/** The samples of one thing. */
export class Series {
  readonly #times: number[] = [];
  peakMb = NaN;
  readonly #floors: number[] = [];

  add(sample: Sample): void {
    if (sample.mb !== null) this.peakMb = Math.max(this.peakMb || 0, sample.mb);
    if (Number.isNaN(sample.ms)) return;
    this.#times.push(sample.ms);
    // The first run after other work meets cold caches; the floor is the empty program back to back.
    timeStart(FLOOR);
    this.#floors.push(timeStart(FLOOR));
  }

  get median(): number {
    return quantile(this.#times, 0.5);
  }

  get p95(): number {
    return quantile(this.#times, 0.95);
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
  rounds(100, () => series.add(run([FLOOR], NOWHERE)));
  return series;
}
