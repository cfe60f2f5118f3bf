/** `npm run order`: records the order in which the hooks enter their functions, for the build to lay them out by. */
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, ORDER_FOLDER } from "../scripts/compile.ts";
import { startChild, turn } from "./agents/claude-code.ts";
import { SCRATCH } from "./measure.ts";
import { Project } from "./project.ts";

const recorder = join(SCRATCH, "recorder");
await compile({ outfile: recorder, recordsOrder: true });

const project = new Project(["claude-code"]);
const link = join(project.home, ".turnbook/bin/turnbook");
rmSync(link);
symlinkSync(recorder, link);
const session = project.session(randomUUID());
const runs = join(SCRATCH, "runs");
project.env.BUN_AOT_ORDER_OUT = join(runs, "%p");

/** The order files of the processes that `work` starts, first to last. */
function record(work: () => void): Buffer[] {
  rmSync(runs, { recursive: true, force: true });
  mkdirSync(runs);
  work();
  return readdirSync(runs).sort((a, b) => Number(a) - Number(b)).map((pid) => readFileSync(join(runs, pid)));
}

function work(): Record<string, Buffer | undefined> {
  const [, tool, , stop] = record(() => project.fire("claude-code", turn(session, "shell")));
  const [, , edit] = record(() => project.fire("claude-code", turn(session)));
  const [prepare, commit] = record(() => project.commit());
  project.turnbook("budget", "set", "--max-cost", "100000");
  const [, , gate] = record(() => project.fire("claude-code", startChild(session, randomUUID(), 1)));
  project.turnbook("budget", "off");
  return { tool, edit, stop, gate, prepare, commit };
}

// A first round creates the archive and looks up prices, which the usual hook does not.
work();
const orders = Object.entries(work());
project.requireNoFaults();
orders.forEach(([name, order], rank) => writeFileSync(join(ORDER_FOLDER, `${rank + 1}-${name}.order`), order!));
