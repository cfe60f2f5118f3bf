/** `npm run bench [-- PART…]`: times the compiled binary against its speed goals, as ratios within this one run. */
import { benchCommits, benchTree } from "./commits.ts";
import { benchHooks, benchIdleHook, benchSubagents } from "./hooks.ts";
import { benchLog } from "./log.ts";
import { benchInspector } from "./inspector.ts";
import { floorSeries } from "./measure.ts";
import { againstFloor, printSection } from "./report.ts";
import { benchUsage } from "./usage.ts";

const PARTS: Record<string, () => unknown> = {
  hooks: () => benchHooks().then(benchIdleHook),
  subagents: () => [50, 200].forEach(benchSubagents),
  commits: benchCommits,
  shell: () => benchTree(100, 0),
  tree: () => benchTree(50_000, 200_000),
  log: benchLog,
  usage: benchUsage,
  inspector: benchInspector,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`no part ${unknown}; choose from ${Object.keys(PARTS).join(", ")}`);

printSection("Floor", [againstFloor("an empty compiled program", floorSeries())]);
for (const name of wanted) await PARTS[name]!();
