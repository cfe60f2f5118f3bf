/** `npm run bench [-- PART…]`: times the compiled binary against its speed goals, as ratios within this one run. */
import { floorSeries } from "./measure.ts";
import { againstFloor, printSection } from "./report.ts";

/** Each is loaded when it runs, since a larger benchmark process takes longer to start a child. */
const PARTS: Record<string, () => Promise<unknown>> = {
  hooks: () => import("./hooks.ts").then(({ benchHooks, benchIdleHook }) => benchHooks().then(benchIdleHook)),
  subagents: () =>
    import("./hooks.ts").then(({ benchSubagents }) =>
      [[50, 1000], [200, 1000], [200, 300]].forEach(([some, most]) => benchSubagents(some!, most!))
    ),
  shell: () => import("./commits.ts").then(({ benchTree }) => benchTree(100, 0)),
  tree: () => import("./commits.ts").then(({ benchTree }) => benchTree(50_000, 200_000)),
  commits: () => import("./commits.ts").then(({ benchCommits }) => benchCommits()),
  long: () => import("./long.ts").then(({ benchLong }) => benchLong()),
  log: () => import("./log.ts").then(({ benchLog }) => benchLog()),
  sharing: () => import("./sharing.ts").then(({ benchSharing }) => benchSharing(50).then(() => benchSharing(5000))),
  setup: () => import("./setup.ts").then(({ benchSetup }) => benchSetup()),
  usage: () => import("./usage.ts").then(({ benchUsage }) => benchUsage()),
  inspector: () => import("./inspector.ts").then(({ benchInspector }) => benchInspector()),
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`no part ${unknown}; choose from ${Object.keys(PARTS).join(", ")}`);

printSection("Floor", [againstFloor("an empty compiled program", floorSeries())]);
for (const name of wanted) await PARTS[name]!();
