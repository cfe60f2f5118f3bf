/** Redacts in a process of its own, because nothing else stops a regular expression that backtracks without end. */
import { digest } from "../../machines/digest.ts";
import { codeOf, Failure } from "../failure.ts";
import { ownCommand } from "../install/executable.ts";
import { readText, writeAtomically } from "../text-file.ts";
import type { Batch } from "./batch.ts";

const BASE_MS = 2000;
/** Two megabytes a second, many times slower than the rules run. */
const CHARACTERS_PER_MS = 2000;
const HOUR_MS = 3_600_000;

/**
 * What `redactBatch` gives, or a `Failure` when that takes too long. Patterns that ran out of time are noted in the file
 * `memo` and fail at once for an hour, so that not every commit and command waits for them.
 */
export function redactInTime(batch: Batch, patterns: string[], memo: string): Batch {
  const tooSlow = new Failure("a pattern in redact_patterns takes too long; simplify it in .turnbook.json");
  const key = String(digest(JSON.stringify(patterns)));
  const [slowKey, at] = readText(memo)?.split(" ") ?? [];
  if (slowKey === key && Date.now() - Number(at) < HOUR_MS) throw tooSlow;

  const input = JSON.stringify({ batch, patterns });
  const [program, ...args] = ownCommand();
  // Loaded on first use: every hook can log a fault, and few do.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { error, status, stdout, stderr } = spawnSync(program!, [...args, "redact-batch"], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 31 - 1,
    timeout: BASE_MS + Math.ceil(input.length / CHARACTERS_PER_MS),
    killSignal: "SIGKILL",
  });
  if (codeOf(error) === "ETIMEDOUT") {
    writeAtomically(memo, `${key} ${Date.now()}`);
    throw tooSlow;
  }
  if (status !== 0) throw new Failure(error?.message ?? stderr.replace(/^turnbook: /, "").trim());
  return JSON.parse(stdout) as Batch;
}
