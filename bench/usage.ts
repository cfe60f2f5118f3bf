/** `usage --all` against ccusage's native binary, on generated logs. */
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Usage } from "../machines/usage.ts";
import { appendCall } from "./agents/claude-code.ts";
import { generateClaudeLogs } from "./claude-logs.ts";
import { generateCodexLogs } from "./codex-logs.ts";
import type { Shape } from "./log-text.ts";
import { BINARY, Results, rounds, run, SCRATCH } from "./measure.ts";
import { againstFloor, printSection } from "./report.ts";

/** Each with the agent's name in ccusage. */
const SHAPES: Record<string, Shape & { agent: "claude" | "codex" }> = {
  "Claude Code, large sessions": { agent: "claude", seed: 1, bytes: 320e6, sessionBytes: 1.1e6 },
  "Claude Code, small sessions": { agent: "claude", seed: 2, bytes: 320e6, sessionBytes: 300e3 },
  "Claude Code, tiny sessions": { agent: "claude", seed: 3, bytes: 320e6, sessionBytes: 60e3 },
  "Codex": { agent: "codex", seed: 4, bytes: 320e6, sessionBytes: 400e3 },
};

function ccusageBinary(): string {
  const packages = join(import.meta.dirname, "node_modules/@ccusage");
  const binary = join(packages, readdirSync(packages)[0]!, "bin/ccusage");
  chmodSync(binary, 0o755);
  return binary;
}

export function benchUsage(): void {
  for (const [title, shape] of Object.entries(SHAPES)) {
    const home = join(SCRATCH, "logs");
    const { files } = shape.agent === "codex"
      ? generateCodexLogs(home, shape)
      : generateClaudeLogs(join(home, ".claude"), shape);
    const place = { cwd: home, env: { HOME: home } };
    const added = join(home, ".claude/projects/-repo/added.jsonl");
    const results = new Results();
    rounds(21, () => {
      const theirs = run([ccusageBinary(), shape.agent, "daily", "--offline", "--json"], place);
      results.add("ccusage", theirs);
      rmSync(join(home, ".cache/turnbook"), { recursive: true, force: true });
      for (const name of ["first run", "later run"]) {
        const ours = run([BINARY, "usage", "--all", "--json"], place);
        requireEqualTotals(ours.stdout, theirs.stdout);
        results.add(name, ours);
      }
      appendCall(added);
      results.add("later run, with a new log", run([BINARY, "usage", "--all", "--json"], place));
      rmSync(added);
    });
    const ccusage = results.get("ccusage")!;
    const row = (name: string, goal: number) => {
      const series = results.get(name)!;
      return { name, series, ratio: series.median / ccusage.median, of: "ccusage", goal, goalMb: 150 };
    };
    printSection(`usage --all, 320 MB: ${title} (${files} files)`, [
      againstFloor("ccusage", ccusage),
      row("first run", 0.5),
      row("later run", 0.1),
      row("later run, with a new log", 0.1),
    ]);
    rmSync(home, { recursive: true });
  }
}

function requireEqualTotals(ours: string, theirs: string): void {
  const { total } = JSON.parse(ours) as { total: Usage };
  const { totals } = JSON.parse(theirs) as { totals: Record<string, number> };
  const got = [
    total.input_tokens,
    total.output_tokens,
    total.cache_read_tokens,
    total.cache_creation_tokens,
    total.cost_usd?.toFixed(4),
  ];
  const wanted = [
    totals.inputTokens,
    totals.outputTokens,
    totals.cacheReadTokens,
    totals.cacheCreationTokens,
    (totals.totalCost ?? totals.costUSD)?.toFixed(4),
  ];
  if (got.join() !== wanted.join()) throw new Error(`totals differ: ${got} against ccusage's ${wanted}`);
}
